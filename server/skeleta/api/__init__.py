"""The functions that `import skeleta` exports. The API reference is generated from them."""
