"""The kit of lesson 3. All of it goes to students."""
