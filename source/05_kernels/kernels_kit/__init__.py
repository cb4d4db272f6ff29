"""The kit of lesson 5. All of it goes to students."""
