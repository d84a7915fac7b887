"""How anything reaches Discord: replies, table messages, mail and the admin log's copy."""
