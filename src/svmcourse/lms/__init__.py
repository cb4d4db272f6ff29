"""Downloads in, grade sheets out."""
