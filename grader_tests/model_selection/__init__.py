"""What students of lesson 6 never get."""
