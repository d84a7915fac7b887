"""What PostgreSQL does in its own way. Only `address.py` can be imported without asyncpg."""
