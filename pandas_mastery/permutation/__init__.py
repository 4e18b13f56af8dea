"""The numeric layer of the confirmatory tests: NumPy and SciPy only.

Every statistic follows from sums of the products of two matrices' entries. `pairs` holds the
matrices, and `kernel` gives those sums for a grid of reorderings. `correlation` and `partial` turn
them into r. `plan` takes the reorderings from `sampling` or `enumeration`, `reference` places the
observed r among the others, and `outcome` reports it in the units of one of the `statistics`.
"""
