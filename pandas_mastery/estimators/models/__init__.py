"""Models of true scores and errors. Each gives the tables from which the indices are read."""
