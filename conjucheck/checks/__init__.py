"""The routes to a verdict. They branch on the kind of claim, never on the family."""
