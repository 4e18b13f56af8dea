"""The pandas layer: it turns frames as users have them into checked arrays."""
