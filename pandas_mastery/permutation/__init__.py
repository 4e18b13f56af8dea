"""The numeric layer of the confirmatory tests: NumPy and SciPy only.

Every statistic is a straight-line function of one sum, that of the products of two matrices'
entries. `pairs` holds the matrices, `kernel` gives that sum for a grid of reorderings,
`plan` takes the reorderings from `sampling` or `enumeration`, `reference` places the observed
sum among the others, and `outcome` reports it in the units of one of the `statistics`.
"""
