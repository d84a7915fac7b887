"""What players have yet to see."""
