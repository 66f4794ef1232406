"""The version number. The build reads it from here, because package metadata is slow to load."""

VERSION = "0.1.0"
