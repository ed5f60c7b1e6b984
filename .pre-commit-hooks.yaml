- id: conjucheck
  name: conjucheck
  description: Check the Bayesian regression formulas in notes
  entry: conjucheck check --skip-empty
  language: python
  files: (?i)\.(md|markdown|mdx|rmd|qmd|ipynb|tex|txt|rst|html?)$
