"""Find a class or function by its address: ``package.module.name`` or ``file.py:name``."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from aggmap.errors import InputError, suggestion


def find(address: str) -> Callable[..., Any]:
    where, _, name = address.rpartition(":" if ".py:" in address else ".")
    try:
        module = _load_file(Path(where).resolve()) if ".py:" in address else import_module(where)
    except ModuleNotFoundError as error:
        raise InputError(
            f"Cannot import {address}: {error}. Check the spelling, or install the package. "
            "Code in a file of your own is named as file.py:name."
        ) from error
    if not hasattr(module, name):
        public = [each for each in dir(module) if not each.startswith("_")]
        raise InputError(f"{where} has no {name!r}. {suggestion(name, public)}")
    return getattr(module, name)


@cache
def _load_file(file: Path) -> ModuleType:
    spec = spec_from_file_location(f"user_method_{file.stem.replace('.', '_')}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    # Fitted models then carry their code, and load where this file is absent or has changed.
    cloudpickle.register_pickle_by_value(module)
    return module
