"""What players, admins and housekeeping do away from the games."""
