"""DAGs, d-separation, equivalence classes, enumeration and sampling. Knows no text."""
