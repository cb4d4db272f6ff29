"""The kit of lesson 10. All of it goes to students."""
