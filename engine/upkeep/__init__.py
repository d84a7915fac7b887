"""What the host's casino does for itself: housekeeping, backups, restores and moves."""
