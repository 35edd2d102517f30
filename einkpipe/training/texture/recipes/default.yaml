# The shipped model: every field has its default. docs/training.md lists them.
version: 1
