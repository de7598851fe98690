"""The rules of memory blocks, and of the tools that edit them."""
