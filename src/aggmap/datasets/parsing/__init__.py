"""From cells of text, whatever file they came from, to a header, ids and numbers."""
