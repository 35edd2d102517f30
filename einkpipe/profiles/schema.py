"""The profile format, described for editors and for people. Both come from the models."""

import ast
import inspect
import json
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from pydantic.json_schema import models_json_schema

from einkpipe.profiles.fields import Section
from einkpipe.profiles.loading import KINDS

Schema = dict[str, Any]

_EXTENDS = {
    "type": "string",
    "description": "The profile to start from: a name, or a path relative to this file.",
}
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
_TYPES = {"string": "text", "boolean": "true or false", "color": "colour", "object": "mapping"}


def json_schema() -> Schema:
    """For one file, in which any field may be left to the profile that it extends."""
    _, schema = models_json_schema([(kind, "validation") for kind in KINDS.values()])
    for model in _descendants(Section):
        for name, field in schema["$defs"].get(model.__name__, {}).get("properties", {}).items():
            field["description"] = _docstrings(model).get(name, "")
            if field.get("format") == "length" and "default" in field:
                field["default"] = f"{field['default']:g}mm"
    for kind in KINDS.values():
        fields = schema["$defs"][kind.__name__]["properties"]
        schema["$defs"][kind.__name__]["properties"] = {"extends": _EXTENDS} | fields
    for section in schema["$defs"].values():
        section.pop("required", None)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "einkpipe profile",
        "anyOf": [{"$ref": f"#/$defs/{kind.__name__}"} for kind in KINDS.values()],
        **schema,
    }


def schema_text() -> str:
    return json.dumps(json_schema(), indent=1, ensure_ascii=False) + "\n"


def reference() -> str:
    """Markdown tables of every field. Each stands once, under the kinds that have it."""
    sections = json_schema()["$defs"]
    rows = {name: list(_rows(sections[kind.__name__], sections)) for name, kind in KINDS.items()}
    tables: dict[str, dict[str, None]] = {}
    for row in (row for found in rows.values() for row in found if not row.startswith("| `kind`")):
        kinds = [name for name in KINDS if row in rows[name]]
        title = "All profiles" if len(kinds) == len(KINDS) else f"{' and '.join(kinds)} profiles"
        tables.setdefault(title.capitalize(), {})[row] = None
    lines = [
        "# Profile reference",
        "",
        f"Every field of the [profile format](profiles.md). `kind` is {', '.join(KINDS)}.",
        "`einkpipe profiles schema --markdown` writes this page.",
    ]
    for title, table in tables.items():
        lines += [
            "",
            f"## {title}",
            "",
            "| Field | Takes | Default | Meaning |",
            "|---|---|---|---|",
        ]
        lines += table
    return "\n".join(lines) + "\n"


def _descendants(model: type) -> Iterator[type]:
    children: list[type] = model.__subclasses__()
    for child in children:
        yield child
        yield from _descendants(child)


@cache
def _docstrings(model: type) -> dict[str, str]:
    """By field. Pydantic can read these too, but then every command pays for it at start-up."""
    if model is Section or not issubclass(model, Section):
        return {}
    found = {name: text for base in model.__bases__ for name, text in _docstrings(base).items()}
    (definition,) = ast.parse(inspect.getsource(model)).body
    for before, after in pairwise(ast.iter_child_nodes(definition)):
        match before, after:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = inspect.cleandoc(text)
    return found


def _rows(section: Schema, sections: Schema, above: str = "") -> Iterator[str]:
    for name, field in section["properties"].items():
        default = field.get("default")
        shown = "" if default in (None, "", [], {}) else f"`{_plain(default)}`"
        meaning = " ".join(field.get("description", "").split())
        cells = (f"`{above}{name}`", _takes(field), shown, meaning)
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
        for option in field.get("anyOf", [field]):
            if target := option.get("items", option).get("$ref"):
                prefix = f"{above}{name}{'[]' * ('items' in option)}."
                yield from _rows(sections[target.rpartition("/")[2]], sections, prefix)


def _takes(field: Schema) -> str:
    if "anyOf" in field:
        options = (_takes(option) for option in field["anyOf"] if option.get("type") != "null")
        return " or ".join(dict.fromkeys(options))
    if "$ref" in field:
        return "section"
    if "enum" in field or "const" in field:
        return ", ".join(f"`{_plain(word)}`" for word in field.get("enum", [field.get("const")]))
    if field.get("type") == "array":
        return f"list of {_takes(field['items'])}" if "items" in field else "list"
    kind = str(field.get("format", field.get("type", "anything")))
    bounds = [f"{sign} {field[key]:g}" for key, sign in _BOUNDS.items() if key in field]
    return f"{_TYPES.get(kind, kind)} {', '.join(bounds)}".strip()


def _plain(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
