"""YAML parsers keep the last value of a repeated key in silence, so the file itself is checked."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from aggmap.errors import InputError


def refuse_repeated_keys(path: Path) -> None:
    # JSON is YAML too, except that it may be indented with tabs.
    document = yaml.compose(path.read_text(encoding="utf-8").expandtabs(), yaml.SafeLoader)
    for mapping in _mappings(document, set()):
        lines: dict[str, int] = {}
        for key, _ in mapping.value:
            if not isinstance(key, yaml.ScalarNode) or key.value == "<<":  # merges add up
                continue
            line = key.start_mark.line + 1
            if key.value in lines:
                raise InputError(
                    f"{path}, line {line}: the key {key.value!r} is given again after line "
                    f"{lines[key.value]}, whose value would be lost. Give it once, with all that "
                    "belongs under it."
                )
            lines[key.value] = line


def _mappings(node: yaml.Node | None, seen: set[yaml.Node]) -> Iterator[yaml.MappingNode]:
    """Every mapping at or below ``node``. One that an alias repeats comes once."""
    if not isinstance(node, yaml.CollectionNode) or node in seen:
        return
    seen.add(node)
    children = node.value
    if isinstance(node, yaml.MappingNode):
        yield node
        children = [value for _, value in node.value]
    for child in children:
        yield from _mappings(child, seen)
