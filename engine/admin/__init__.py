"""What a server's managers can do."""
