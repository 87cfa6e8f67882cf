"""Items: generate, split, read, write and probe them."""
