"""The papers' claims and conclusions, their verdicts, and the audit of the protocol."""
