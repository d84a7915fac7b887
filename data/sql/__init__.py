"""The queries that SQLite and PostgreSQL share. `connection.py` says how they are written."""
