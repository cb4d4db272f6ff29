"""The kit of lesson 9. All of it goes to students."""
