"""The numeric layer of the confirmatory tests: NumPy and SciPy only.

Every statistic is a straight-line function of one sum, that of the products of two matrices'
entries. `pairs` holds the matrices, `kernel` gives that sum for a grid of reorderings,
`sampling` and `enumeration` choose the reorderings, and `reference` turns the sums into a p-value.
"""
