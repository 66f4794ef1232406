"""File formats that contain grammars. Each module exports a `Host` as `HOST`."""
