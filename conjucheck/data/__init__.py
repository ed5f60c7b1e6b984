"""A user's data: files and frames, read in chunks, and the design matrices made from them."""
