"""From what an LMS gives out to submissions and people."""
