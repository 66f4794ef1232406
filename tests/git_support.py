"""Git commands for tests that need a repository."""

import subprocess


def run_git(directory, *arguments):
    identity = "-c", "user.name=Test", "-c", "user.email=test@example.org"
    subprocess.run(["git", "-C", directory, *identity, *arguments], check=True, capture_output=True)


def commit_all(directory):
    """Commit every file in `directory`, which becomes a repository if it is not one."""
    run_git(directory, "init")
    run_git(directory, "add", ".")
    run_git(directory, "commit", "--message", "Add grammars")
