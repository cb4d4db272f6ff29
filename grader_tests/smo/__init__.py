"""What students of lesson 7 never get."""
