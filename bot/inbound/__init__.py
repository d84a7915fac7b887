"""What happens to an interaction on its way to a cog."""
