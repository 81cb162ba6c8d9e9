"""Bytes as text, for users' tables and configs."""

from charset_normalizer import from_bytes


def decode(content: bytes) -> str:
    """UTF-8, or the Windows-1252 and UTF-16 that Excel and Notepad write."""
    # A table is no prose. Judged by how natural more of it looks, valid UTF-8 can lose.
    match = from_bytes(
        content,
        cp_isolation=["utf_8", "cp1252", "utf_16"],
        steps=1,
        chunk_size=1,
        threshold=10,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise UnicodeError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return str(match)
