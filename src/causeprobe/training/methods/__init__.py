"""A file for each training method."""
