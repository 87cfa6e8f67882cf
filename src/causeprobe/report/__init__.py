"""Results in, pictures and HTML out."""
