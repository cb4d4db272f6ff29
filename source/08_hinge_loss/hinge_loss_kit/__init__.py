"""The kit of lesson 8. All of it goes to students."""
