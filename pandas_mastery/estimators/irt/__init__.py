"""Item response theory on arrays: items, their calibration, and the errors they imply."""
