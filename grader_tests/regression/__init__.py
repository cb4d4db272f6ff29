"""What students of lesson 9 never get."""
