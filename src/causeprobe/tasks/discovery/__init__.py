"""The discovery task: the model chooses its experiments, and names the true DAG."""
