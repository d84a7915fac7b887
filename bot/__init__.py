"""Discord and the command line. No rules and no SQL live here."""
