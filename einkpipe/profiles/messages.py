"""Validation errors, as sentences that name the file, the line and the cure."""

import re
from collections.abc import Iterator, Sequence
from typing import get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from einkpipe.errors import suggestion
from einkpipe.profiles.document import Document, KeyPath

MOST_FAULTS = 8


def explain(
    error: ValidationError,
    model: type[BaseModel],
    name: str,
    chain: Sequence[Document],
    overridden: Sequence[KeyPath],
) -> str:
    faults = error.errors()
    # A misspelt key also leaves its field missing, which is not worth a second message.
    faults = [fault for fault in faults if fault["type"] != "missing"] or faults
    sentences: dict[str, str] = {}
    for fault in faults:
        keys = tuple(str(key) for key in fault["loc"] if key != "[key]")
        place, keys = _place(keys, fault, name, chain, overridden)
        sentences.setdefault(f"{place}{keys}", f"{place}: {_cause(fault, keys, model)}")
    return "\n".join(list(sentences.values())[:MOST_FAULTS])


def _place(
    keys: KeyPath,
    fault: ErrorDetails,
    name: str,
    chain: Sequence[Document],
    overridden: Sequence[KeyPath],
) -> tuple[str, KeyPath]:
    """The last place that set `keys`, or else the section that holds it."""
    for length in range(len(keys), 0, -1):
        head = keys[:length]
        named = keys if fault["type"] == "missing" else head
        if any(option[:length] == head for option in overridden):
            return "In the options", named
        for document in reversed(chain):
            if head in document.lines:
                return document.place(*head), named
    return (str(chain[-1].path) if chain else f"Profile '{name}'"), keys


def _cause(fault: ErrorDetails, keys: KeyPath, model: type[BaseModel]) -> str:
    key, given, kind = ".".join(keys), fault["input"], fault["type"]
    lead = f"{key}: " if key else ""
    if kind == "extra_forbidden":
        return f"Unknown key '{key}'.{_nearest_key(keys, model)}"
    if kind == "missing":
        return f"'{key}' is missing."
    if kind == "value_error":
        return f"{lead}{fault['ctx']['error']}"
    if kind in ("model_type", "dict_type"):
        return f"'{key}' is a section. Put its keys on the lines below it, indented."
    if kind.endswith("_parsing") and re.search(r"\d,\d", str(given)):
        return f"{lead}'{given}' has a comma. Write decimals with a point, and no separators."
    wanted = fault["msg"].removeprefix("Input ").partition(", unable")[0]
    choices = re.findall(r"'([^']+)'", wanted) if kind == "literal_error" else []
    return f"{lead}{given!r:.60} {wanted}.{suggestion(str(given).lower(), choices)}"


def _nearest_key(keys: KeyPath, model: type[BaseModel]) -> str:
    known = [("extends",), *_keys(model, ())]
    word = keys[-1].lower()
    beside = [path[-1] for path in known if path[:-1] == keys[:-1]]
    for path in known:
        if word in (path[-1], ".".join(path)) and word not in beside:
            where = f"under '{'.'.join(path[:-1])}:', indented" if path[:-1] else "at the top level"
            return f" '{path[-1]}' belongs {where}."
    return suggestion(word, beside) or (f" The keys here are {', '.join(beside)}." * bool(beside))


def _keys(annotation: object, above: KeyPath) -> Iterator[KeyPath]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield (path := (*above, field.alias or name))
            yield from _keys(field.annotation, path)
    for inner in get_args(annotation):
        yield from _keys(inner, above)
