"""What students of lesson 3 never get."""
