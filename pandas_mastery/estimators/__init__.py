"""The numeric layer: tally, model, tables, indices. It imports no pandas."""
