"""Other tools that the benchmarks compare skeleta with. Each runs in its own process."""
