"""Rule weights, partition functions, and the linear algebra that sums over cycles."""
