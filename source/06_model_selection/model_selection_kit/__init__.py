"""The kit of lesson 6. All of it goes to students."""
