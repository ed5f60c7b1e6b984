"""Derivations in LaTeX: found in a document, parsed, evaluated and judged. Never executed."""
