"""Marking written answers by question: on a page, or in a sheet."""
