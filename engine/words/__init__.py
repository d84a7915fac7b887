"""Wording as values, and what people type: amounts, lengths of time and currencies."""
