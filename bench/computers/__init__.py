"""The hold'em computers against simple opponents, on mirrored deals."""
