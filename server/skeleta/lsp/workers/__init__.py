"""Worker processes, the jobs that they run, and the scheduling of analyses."""
