"""Comments that instruct skeleta: examples, `ignore` and `accept`, in any notation."""
