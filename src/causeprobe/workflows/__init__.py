"""The jobs that users ask for. Only this layer joins the others."""
