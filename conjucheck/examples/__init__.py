"""Starter files. They are read as text, and run only as a user's file would be."""
