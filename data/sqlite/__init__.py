"""Storage on SQLite: every SQL statement, and the migrations."""
