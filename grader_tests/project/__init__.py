"""What students of lesson 10 never get."""
