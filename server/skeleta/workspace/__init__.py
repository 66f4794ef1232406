"""Grammar files on disk and in git: discovery, decoding, atomic writes and project settings."""
