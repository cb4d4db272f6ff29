"""What students of lesson 8 never get."""
