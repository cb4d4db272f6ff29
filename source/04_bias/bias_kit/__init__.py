"""The kit of lesson 4. All of it goes to students."""
