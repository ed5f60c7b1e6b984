"""The live notebook: its server, its cells and what they show."""
