"""Locates a slip by searching for a small edit that makes the student's own code pass.

`search` runs beside the check, and decides. The other modules run beside the student's code.
"""
