"""Write the JSON Schemas that editors use: ``python -m aggmap.plan.schemas workflow/schemas``."""

import json
import sys
from pathlib import Path
from typing import Any

import yaml
from pydantic.json_schema import GenerateJsonSchema

from aggmap.spec.base import Spec
from aggmap.spec.config import Config
from aggmap.spec.dataset import DatasetSpec
from aggmap.spec.method import MethodSpec
from aggmap.studies import STUDIES

MODELS: dict[str, type[Spec]] = {
    "config.schema.yaml": Config,
    "dataset.schema.yaml": DatasetSpec,
    "method.schema.yaml": MethodSpec,
}
_HEADER = "# Generated from {module} by `python -m aggmap.plan.schemas workflow/schemas`.\n"


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def generate_inner(self, schema: Any) -> dict[str, Any]:
        """Pydantic leaves the bounds of `Number` and `Integer` under its own names, such as ge."""
        names = self.ValidationsMapping.numeric
        return {names.get(key, key): it for key, it in super().generate_inner(schema).items()}


def schema_text(model: type[Spec]) -> str:
    schema: dict[str, Any] = {"$schema": _Generator.schema_dialect}
    schema |= model.model_json_schema(schema_generator=_Generator)
    if model is Config:
        options = {
            id: it.model_json_schema(schema_generator=_Generator) for id, it in STUDIES.items()
        }
        schema["properties"]["studies"]["properties"] = options
    # Through JSON, or YAML would write the parts that occur twice as aliases.
    plain = json.loads(json.dumps(schema))
    text = yaml.safe_dump(plain, sort_keys=False, default_flow_style=None, width=100)
    return _HEADER.format(module=model.__module__) + text


if __name__ == "__main__":
    for name, model in MODELS.items():
        (Path(sys.argv[1]) / name).write_text(schema_text(model), encoding="utf-8")
