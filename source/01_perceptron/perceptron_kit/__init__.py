"""The kit of lesson 1. All of it goes to students."""
