"""The numerical care behind the closed forms. Nothing here is statistics, and nothing is public.

From the bottom up: `double_double` (arithmetic), `factor` (a triangular factor and solves with
it), `cholesky` (the factor of a given matrix), `rows` (the problem and passes over it), `reduce`
(rows to a triangle), `rank`, and `solver` (the least-squares solution that the rest calls).
"""
