"""Snakemake reads a config only in UTF-8, but Windows programs save other encodings too."""

import re
from contextlib import suppress
from pathlib import Path

from aggmap.decoding import decode
from aggmap.spec.digest import bytes_digest

_COPIES = Path(".snakemake", "aggmap", "configs")


def in_utf8(argument: str) -> str:
    """An argument for Snakemake, with a UTF-8 copy in place of a config that needs one."""
    found = re.fullmatch(r"(--configfiles?=)?(.+\.(?:ya?ml|json))", argument)
    with suppress(OSError, UnicodeError):  # Snakemake reports these
        if found and (file := Path(found[2])).is_file():
            content = file.read_bytes()
            if (recoded := decode(content).encode()) != content:
                copy = _COPIES.resolve() / bytes_digest([recoded]) / file.name
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(recoded)
                return f"{found[1] or ''}{copy}"
    return argument
