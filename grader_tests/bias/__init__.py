"""What students of lesson 4 never get."""
