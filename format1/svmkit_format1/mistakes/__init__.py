"""The named mistakes of the lessons that have many, one module a lesson."""
