"""Short hashes, by which intermediate files are named."""

import hashlib
import json
from collections.abc import Iterable


def settings_digest(*settings: object) -> str:
    """A short hash of JSON-like values, whatever the order of their keys."""
    return bytes_digest([json.dumps(_ordered(settings), default=str).encode()])


def bytes_digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:10]


def _ordered(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _ordered(value[key]) for key in sorted(value, key=str)}
    return [_ordered(item) for item in value] if isinstance(value, list | tuple) else value
