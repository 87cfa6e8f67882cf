"""Models: texts in, predictions out."""
