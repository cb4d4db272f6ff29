"""The kit of lesson 7. All of it goes to students."""
