"""The offline course and the live notebook."""
