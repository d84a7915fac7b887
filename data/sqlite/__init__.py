"""What SQLite does in its own way. Its file is also the form of every backup."""
