"""Blocks of YAML, as they stand before a record of `aggmap.spec` has checked them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

Block = dict[str, Any]


def read_yaml(path: Path) -> Block:
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Block:
    """Overlay nested mappings. Lists and other values are replaced."""
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if nested else value
    return merged
