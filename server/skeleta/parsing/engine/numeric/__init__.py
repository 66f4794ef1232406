"""The array and number types that kernels operate on."""
