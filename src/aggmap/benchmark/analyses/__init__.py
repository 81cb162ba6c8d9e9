"""Studies of a map or a model itself, which give measures and pictures, not test scores."""
