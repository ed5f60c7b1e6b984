"""What is judged: distributions, formulas and draws, each read into one form."""
