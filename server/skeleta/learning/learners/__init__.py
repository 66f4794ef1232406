"""The learning algorithms. They access the target grammar only through a teacher's answers."""
