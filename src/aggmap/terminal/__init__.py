"""What a run says in the terminal: its progress, and then its answer or why it failed."""
