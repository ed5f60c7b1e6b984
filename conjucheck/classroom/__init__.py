"""For a class: exercise sheets with keys, and the marking of what is handed in."""
