"""The strict read: a frame and its layout in, checked counts on a scale out."""
