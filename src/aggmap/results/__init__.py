"""The stored reference results, and the keys by which they are found."""
