"""One YAML file as plain values, with the line of every key. What is ambiguous is refused."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from einkpipe.errors import ProfileError

MAX_BYTES = 256 * 1024
MAX_VALUES = 50_000  # aliases can multiply a small file

KeyPath = tuple[str, ...]


@dataclass(frozen=True)
class Document:
    path: Path
    fields: dict[str, Any]
    lines: dict[KeyPath, int]

    def place(self, *keys: str) -> str:
        return f"{self.path}, line {self.lines[keys]}"


def read_document(path: Path, *, trusted: bool = False) -> Document:
    """A `trusted` file gets the C parser, which is quicker but overflows on deep nesting."""
    text = _text(path)
    parser = getattr(yaml, "CSafeLoader", yaml.SafeLoader) if trusted else yaml.SafeLoader
    reader = _Reader(path, text.split("\n"))
    try:
        root = yaml.compose(text, parser)
        if root is None:
            raise ProfileError(f"{path} is empty. Start it with a line such as 'extends: 1bpp'.")
        if not isinstance(root, yaml.MappingNode):
            raise reader.refusal(root, "Expected 'key: value', with a space after the colon.")
        return Document(path, reader.value(root, ()), reader.lines)
    except yaml.MarkedYAMLError as error:
        raise reader.syntax_error(error) from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise ProfileError(f"{path}, line {line}: Remove the control character.") from error
    except RecursionError as error:
        raise ProfileError(f"{path} is nested too deeply, or contains itself.") from error


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ProfileError(f"{path} is over {MAX_BYTES // 1024} kB, so it is not a profile.")
        text = re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data)))
        return text.replace("\N{NO-BREAK SPACE}", " ")  # as copied from a web page
    except OSError as error:
        raise ProfileError(f"Cannot read the profile {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ProfileError(
            f"{path}, line {line}: This is not UTF-8 text. Save the profile as UTF-8."
        ) from error


class _Reader:
    def __init__(self, path: Path, rows: list[str]) -> None:
        self.path = path
        self.rows = rows
        self.lines: dict[KeyPath, int] = {}
        self.count = 0
        self.constructor = yaml.constructor.SafeConstructor()

    def refusal(self, node: yaml.Node, cause: str) -> ProfileError:
        return ProfileError(f"{self.path}, line {node.start_mark.line + 1}: {cause}")

    def syntax_error(self, error: yaml.MarkedYAMLError) -> ProfileError:
        mark = error.problem_mark or error.context_mark
        line = min(mark.line if mark else 0, len(self.rows) - 1)
        cause = (
            f"This is not valid YAML: {', '.join(filter(None, [error.context, error.problem]))}."
        )
        if "\t" in self.rows[line]:
            cause = "There is a tab here, and YAML allows only spaces."
        if self.rows[line].startswith("```"):
            cause = "Remove this Markdown fence, which is not part of the profile."
        for earlier, row in enumerate(self.rows[: line + 1]):
            if re.match(r"\s*[\w-]+(:[^\s:]|\s*=)", row):
                line, cause = earlier, "Expected 'key: value', with a space after the colon."
                break
        return ProfileError(f"{self.path}, line {line + 1}: {cause}")

    def value(self, node: yaml.Node, keys: KeyPath) -> Any:
        self.count += 1
        if self.count > MAX_VALUES:
            raise self.refusal(node, f"The profile has over {MAX_VALUES} values.")
        self.lines.setdefault(keys, node.start_mark.line + 1)
        if not node.tag.startswith("tag:yaml.org,2002:") or "/" in node.tag:
            raise self.refusal(node, f"Tags are not allowed, and this is {node.tag}.")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, keys)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*keys, str(at))) for at, item in enumerate(node.value)]
        return self._scalar(node, keys)

    def _mapping(self, node: yaml.MappingNode, keys: KeyPath) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self.refusal(key, "A key must be a plain word.")
            if key.value in fields:
                first = self.lines[*keys, key.value]
                raise self.refusal(key, f"'{key.value}' is repeated: line {first} sets it too.")
            self.lines[*keys, key.value] = key.start_mark.line + 1
            fields[key.value] = self.value(value, (*keys, key.value))
        if isinstance(fields.get("<<"), dict):
            return {**fields.pop("<<"), **fields}
        return fields

    def _scalar(self, node: yaml.Node, keys: KeyPath) -> object:
        kind = node.tag.rpartition(":")[2]
        if kind == "null" and not node.value:
            raise self._blank(node, keys[-1])
        # YAML 1.1 reads 0480 as text, 0600 as octal and 1:30 in base 60. People mean none of these.
        if kind in ("int", "str") and re.fullmatch(r"\d{1,18}", node.value):
            is_quoted = bool(getattr(node, "style", None))
            return node.value if is_quoted else int(node.value)
        if kind not in ("null", "bool", "int", "float") or ":" in node.value:
            return node.value
        try:
            return self.constructor.construct_object(node)
        except (KeyError, ValueError) as error:
            raise self.refusal(node, f"'{node.value[:40]}' is not a valid {kind}.") from error

    def _blank(self, node: yaml.Node, key: str) -> ProfileError:
        row = self.rows[min(node.start_mark.line, len(self.rows) - 1)]
        if colour := re.search(r"#[0-9a-fA-F]{3,8}\b", row):
            return self.refusal(
                node, f'An unquoted # starts a comment. Write {key}: "{colour[0]}" with quotes.'
            )
        if re.search(rf"\d,{re.escape(key)}", row):
            return self.refusal(node, "A comma splits this number. Write decimals with a point.")
        return self.refusal(node, f"'{key}' has no value. Give one, or remove the line.")
