"""What students of lesson 1 never get."""
