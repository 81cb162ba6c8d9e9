"""An entry in the catalogue of dialects, datasets/dialects.yaml."""

from pydantic import Field

from aggmap.spec.base import Integer, OneOrMore, Spec, key
from aggmap.spec.dataset import DatasetSpec


class Dialect(Spec):
    """How one tool's files are recognised, and the keys that read them.

    A file must show all the signs that are given. Their names may hold wildcards and have any
    letter case. In place of a name, a list gives its alternatives.
    """

    title: str = key("The name in notes.", ...)
    columns: list[OneOrMore[str]] = key("Names that the header has, and no row near it.", [])
    rows: list[OneOrMore[str]] = key("Names in the first column, after any row numbers.", [])
    starts_with: str | None = key("The file's first cell.")
    width: Integer | None = key("The number of columns.")
    for_labels: bool = key("Whether it is a file under `labels`.", False)
    note: str = key("What was chosen on the user's behalf.", "")
    keys: DatasetSpec = Field(default_factory=DatasetSpec)
