"""The figures of each lesson. A function takes variables of the lesson's code, by name."""
