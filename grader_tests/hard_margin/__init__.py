"""What students of lesson 2 never get."""
