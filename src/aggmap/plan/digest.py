"""Digests of files and source code, which decide what has to be rerun.

A job's digest covers its script and each definition of the library that it can reach by name. It
leaves out what changes no result: comments, docstrings, the words of errors and notes, the
descriptions of a config's keys, and what `_set_aside` keeps for other kinds of job.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

from aggmap.files import sha256_of
from aggmap.spec.base import own_file
from aggmap.spec.digest import bytes_digest

_PACKAGE = Path(__file__).parents[1]

_ERROR_WORDING = ("aggmap.errors", "aggmap.spec.messages")
# What the plan decides for a job is in its settings. Only the tables and the report read the plan.
_PLAN = "aggmap.plan"
# In these packages' functions, text with four words in a row is a message and nothing else.
_WORDS_ONLY_MESSAGES = ("aggmap.benchmark", "aggmap.datasets", "aggmap.maps", "aggmap.models")
_SENTENCE = re.compile(r"([A-Za-z]+ ){3}[a-z]")
# Any other decorator may register its function somewhere, where no name leads to it.
_PLAIN_DECORATORS = ("dataclass", "cache", "contextmanager")
# The members of a study that only one kind of job uses, or that only refuse.
_STUDY_REPORTING = ("words", "table_names", "tables", "level_tables", "conclude")
_STUDY_MEASURING = ("measure", "measure_fold")
_STUDY_CHECKS = ("check", "check_data")

# A module, and one of its names or None for all of them.
Reference = tuple[str, str | None]


@cache
def file_digest(file: str) -> str:
    """A hash of a user's file, since Snakemake misses a replacement that has an older date."""
    return sha256_of(file) if Path(file).is_file() else ""


@cache
def library_digest(workflow: Path) -> str:
    """A hash of the text of every module and script, which is far quicker than parsing them."""
    files = sorted(_PACKAGE.rglob("*.py")) + sorted(workflow.glob("scripts/*.py"))
    return bytes_digest(file.read_bytes() for file in files)


@cache
def source_digest(
    script: Path,
    addresses: tuple[str, ...] = (),
    *,
    metric: str = "",
    skip: tuple[str, ...] = (),
    reports: bool = False,
) -> str:
    """A short hash of ``script`` and of the library code that it and ``addresses`` use.

    Parameters
    ----------
    addresses : tuple of str
        Classes and functions that the job finds by name. Of a user's file, the imports count.
    metric : str
        The one built-in metric that the job computes.
    skip : tuple of str
        Modules that the script imports, but does not use in this job.
    reports : bool
        Whether the job writes tables or the report, and so uses all metrics and words.
    """
    roots: list[Reference] = [("aggmap.stats.metrics", f"Metric {metric}")] if metric else []
    for address in addresses:
        if file := own_file(address):
            with suppress(SyntaxError):  # check_inputs reports it
                roots += _read_file(Path(file)).imports
        else:
            module, _, name = address.rpartition(".")
            roots.append((module, name))
    code = _read_file(script)
    used = _reach(code.imports, skip, reports) | _reach(roots, (), reports)
    folders = sorted({module.file.parent for module, _ in used} - {_PACKAGE})
    ordered = sorted(used, key=lambda pair: (pair[0].name, pair[1].lineno, pair[1].col_offset))
    texts = [_summarise(node, module.package).text for module, node in ordered]
    return bytes_digest([code.text, *texts, *map(_assets, folders)])


@dataclass(eq=False)
class _Module:
    """Top-level statements: by the name that each binds, or else among those that always count."""

    name: str
    file: Path
    package: str
    bound: defaultdict[str, list[ast.stmt]] = field(default_factory=lambda: defaultdict(list))
    always: list[ast.stmt] = field(default_factory=list)
    for_reports: list[ast.stmt] = field(default_factory=list)
    for_other_jobs: list[ast.stmt] = field(default_factory=list)


@dataclass(frozen=True)
class _Summary:
    text: bytes
    names: set[str]
    imports: list[Reference]


def _reach(
    roots: Iterable[Reference], skip: tuple[str, ...], reports: bool
) -> set[tuple[_Module, ast.stmt]]:
    skip += _ERROR_WORDING if reports else (*_ERROR_WORDING, _PLAN)
    used: set[tuple[_Module, ast.stmt]] = set()
    seen: set[Reference] = set()
    waiting = list(roots)
    while waiting:
        home, name = reference = waiting.pop()
        if reference in seen or home.startswith(skip):
            continue
        seen.add(reference)
        if not (module := _read_module(home)):
            continue
        nodes = module.always + (module.for_reports if reports else module.for_other_jobs)
        if name is None:
            nodes += [node for bound in module.bound.values() for node in bound]
        elif name in module.bound:
            nodes += module.bound[name]
        elif module.package == home:
            waiting.append((f"{home}.{name}", None))
        for node in nodes:
            if (module, node) not in used:
                used.add((module, node))
                summary = _summarise(node, module.package)
                waiting += summary.imports
                waiting += [(home, each) for each in summary.names if each in module.bound]
    return used


@cache
def _read_file(file: Path) -> _Summary:
    return _summarise(ast.parse(file.read_bytes()), "")


@cache
def _read_module(name: str) -> _Module | None:
    """None unless it is one of ours."""
    path = _PACKAGE.joinpath(*name.split(".")[1:])
    is_package = path.is_dir()
    file = path / "__init__.py" if is_package else path.with_suffix(".py")
    if name.partition(".")[0] != "aggmap" or not file.is_file():
        return None
    module = _Module(name, file, name if is_package else name.rpartition(".")[0])
    for node in _top_level(ast.parse(file.read_bytes()).body):
        if _set_aside(node, module):
            continue
        if not (names := _bound_names(node)):
            module.always.append(node)
        for each in names:
            module.bound[each].append(node)
    return module


def _top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """With one statement for each imported name. Lazy re-exports are under ``TYPE_CHECKING``."""
    for node in body:
        match node:
            case _ if _is_docstring(node):
                pass
            case ast.If(ast.Name("TYPE_CHECKING"), inner):
                yield from _top_level(inner)
            case ast.ImportFrom(module, names, level):
                for alias in names:
                    yield ast.copy_location(ast.ImportFrom(module, [alias], level), alias)
            case _:
                yield node


def _bound_names(node: ast.stmt) -> list[str]:
    """None for a statement that may do more than bind names."""
    match node:
        case ast.ImportFrom(_, [alias]) if alias.name != "*":
            return [alias.asname or alias.name]
        case ast.Import([alias]) if alias.asname or "." not in alias.name:
            return [alias.asname or alias.name]
        case ast.FunctionDef() | ast.ClassDef():
            decorators = (ast.unparse(each).partition("(")[0] for each in node.decorator_list)
            return [node.name] if all(each in _PLAIN_DECORATORS for each in decorators) else []
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return [name]
    return []


def _set_aside(node: ast.stmt, module: _Module) -> bool:
    """Move what only some jobs use out of ``node``. True if that is all of it."""
    match module.name, node:
        case "aggmap.tsv", ast.Assign([ast.Name("TEXT_COLUMNS")]):
            module.for_reports.append(node)
            return True
        case "aggmap.benchmark.feasibility", ast.FunctionDef(name):
            return name.startswith("check_")  # they word their refusals step by step
        case "aggmap.stats.metrics", ast.Assign([ast.Name("_BUILT_IN")], ast.List(calls)):
            while calls:
                call = calls.pop()
                assert isinstance(call, ast.Call)
                entry = ast.copy_location(ast.Expr(call), call)
                module.bound[f"Metric {ast.literal_eval(call.args[0])}"].append(entry)
                module.for_reports.append(entry)
        case _, ast.ClassDef(body=members) if module.package == "aggmap.studies":
            for member in list(members):
                name = getattr(member, "name", None) or "".join(_bound_names(member))
                if name in (*_STUDY_REPORTING, *_STUDY_MEASURING, *_STUDY_CHECKS):
                    members.remove(member)
                if name in _STUDY_REPORTING:
                    module.for_reports.append(member)
                if name in _STUDY_MEASURING:
                    module.for_other_jobs.append(member)
    return False


@cache
def _summarise(root: ast.AST, package: str) -> _Summary:
    """The syntax tree as text, with the names that it uses and imports."""
    words: list[str] = []
    names: set[str] = set()
    imports: list[Reference] = []
    is_definition = isinstance(root, ast.FunctionDef | ast.ClassDef)
    drops_sentences = is_definition and package.startswith(_WORDS_ONLY_MESSAGES)
    # Every run's start waits for this loop, so the commonest nodes come first.
    waiting: list[Any] = [root]
    while waiting:
        node = waiting.pop()
        kind = type(node)
        if kind is ast.Name:
            names.add(node.id)
            words.append(node.id)
        elif kind is list:
            items = [item for item in node if type(item) is not ast.Expr or not _is_docstring(item)]
            words.append(f"[{len(items)}")
            waiting += items
        elif drops_sentences and kind in (ast.Constant, ast.JoinedStr) and _is_sentence(node):
            words.append("sentence")
        elif isinstance(node, ast.AST):
            if kind is ast.Import or kind is ast.ImportFrom:
                imports += _imported(node, package)
            elif kind is ast.Raise or kind is ast.Call:
                node = _without_wording(node)
            words.append(kind.__name__)
            waiting += [getattr(node, name, None) for name in node._fields]
        else:
            words.append(repr(node))
    return _Summary(" ".join(words).encode(), names, imports)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_sentence(node: ast.Constant | ast.JoinedStr) -> bool:
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    texts = (part.value for part in parts if isinstance(part, ast.Constant))
    return any(isinstance(text, str) and _SENTENCE.search(text) for text in texts)


def _imported(node: ast.AST, package: str) -> list[Reference]:
    match node:
        case ast.Import(aliases):
            return [(alias.name, None) for alias in aliases]
        case ast.ImportFrom(module, aliases, level) if package or not level:
            home = resolve_name("." * level + (module or ""), package)
            return [(home, None if alias.name == "*" else alias.name) for alias in aliases]
    return []


def _without_wording(node: ast.AST) -> ast.AST:
    match node:
        case ast.Raise(ast.Call(error)):
            return ast.Raise(error, None)
        case ast.Call(ast.Name("key") as key, [ast.Constant(str()), *rest], keywords):
            return ast.Call(key, rest, keywords)
    return node


@cache
def _assets(folder: Path) -> bytes:
    """Templates and other data files of a package."""
    files = (file for file in sorted(folder.rglob("[!.]*")) if "__pycache__" not in file.parts)
    return b"".join(file.read_bytes() for file in files if file.is_file() and file.suffix != ".py")
