"""`/admin check`: tests on Discord itself what the bot assumes of it."""
