"""What the kits of several lessons share. All of it goes to students."""
