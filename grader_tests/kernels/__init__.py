"""What students of lesson 5 never get."""
