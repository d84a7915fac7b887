"""The one place where the version is written."""

VERSION = "2.0.0"
