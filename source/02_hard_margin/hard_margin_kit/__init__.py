"""The kit of lesson 2. All of it goes to students."""
