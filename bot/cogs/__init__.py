"""The slash commands and the handlers of their buttons."""
