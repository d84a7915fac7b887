"""Pictures, drawn by our own code with Pillow."""
