"""From YAML and JSON files to located values. No tag ever constructs an object."""

import re
import warnings
from pathlib import Path

from attrs import frozen
from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError, StreamMark, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from rtsai.core.located import (
    MAX_DEPTH,
    TOO_DEEP,
    DocumentError,
    Located,
    SourceLocation,
    Unreadable,
)

MAX_BYTES = 256 * 1024
MAX_VALUES = 100_000
SUFFIXES = (".yaml", ".yml", ".json")
NO_COMMENTS = "JSON allows no comments; remove this one"

_CORE = "tag:yaml.org,2002:"
_PLAIN_TAGS = {
    _CORE + name
    for name in ("str", "int", "float", "bool", "null", "map", "seq", "merge", "timestamp", "value")
}


@frozen
class TextFile:
    """A file that a game has read for us. `file` is what messages call it."""

    file: str
    text: str

    def __str__(self) -> str:
        return self.file


def document_files(path: Path) -> list[Path]:
    """The file itself, or a folder's documents by name, without hidden files and schemas."""
    try:
        if not path.is_dir():
            return [path]
        return [
            file
            for file in sorted(path.iterdir(), key=lambda file: file.name)
            if file.suffix.lower() in SUFFIXES
            and not file.name.startswith(".")
            and not file.name.lower().endswith(".schema.json")
            and not file.is_dir()
        ]
    except OSError as error:
        raise DocumentError.at(
            SourceLocation(str(path)), f"cannot read it: {error.strerror}"
        ) from error


def read_yaml(path: Path | TextFile) -> list[Located]:
    """Each of a file's `---` documents that is not empty."""
    if isinstance(path, TextFile):
        return parse_yaml(path.text.encode(errors="surrogatepass"), path.file)
    try:
        with path.open("rb") as file:
            return parse_yaml(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise DocumentError.at(
            SourceLocation(str(path)), f"cannot read it: {error.strerror}"
        ) from error


def parse_yaml(content: bytes, name: str) -> list[Located]:
    """As `read_yaml`, for a file that is already in memory."""
    if len(content) > MAX_BYTES:
        raise DocumentError.at(
            SourceLocation(name), f"past the file size limit of {MAX_BYTES // 1024} KB"
        )
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = MAX_DEPTH + 1  # It counts the scalars as a level.
    try:
        with warnings.catch_warnings(action="ignore"):  # Reusing an anchor's name is legal.
            roots = list(yaml.compose_all(content))
    except ReaderError as error:
        raise _undecodable(error, content, name) from error
    except MarkedYAMLError as error:
        raise _malformed(error, name) from error
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:
        # An impossible escape or %YAML version gets past the parser's own checks.
        raise DocumentError.at(SourceLocation(name), f"not valid YAML: {error}") from error
    expander = _Expander(name)
    documents = [expander.expand(root, 1) for root in roots]
    return [document for document in documents if document.value is not None]


class _Expander:
    """Follows aliases and merge keys, within the limits."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.values = 0

    def expand(self, node: Node, depth: int) -> Located:
        place = _place(self.name, node.start_mark)
        self.values += 1
        if self.values > MAX_VALUES:
            raise DocumentError.at(
                place, f"past the limit of {MAX_VALUES:,} values, aliases expanded"
            )
        if depth > MAX_DEPTH and not isinstance(node, ScalarNode):
            raise DocumentError.at(place, TOO_DEEP)
        if node.tag not in _PLAIN_TAGS:
            return Located(Unreadable(f"tags are not allowed, and this has {node.tag}"), place)
        if isinstance(node, MappingNode):
            return Located(self._entries(node, depth), place)
        if isinstance(node, SequenceNode):
            return Located([self.expand(item, depth + 1) for item in node.value], place)
        return Located(None if node.tag == _CORE + "null" else _text(node), place)

    def _entries(self, node: MappingNode, depth: int) -> dict[str, Located]:
        merged: dict[str, Located] = {}
        own: dict[str, Located] = {}
        before: tuple[Node, Located] | None = None
        for key_node, value_node in node.value:
            key_place = _place(self.name, key_node.start_mark)
            if not isinstance(key_node, ScalarNode):
                raise DocumentError.at(key_place, "a key must be a name, not a list or a mapping")
            key, value = _text(key_node), self.expand(value_node, depth + 1)
            value.key_place = key_place
            if key_node.tag == _CORE + "merge":
                for source in value.value if isinstance(value.value, list) else [value]:
                    if not isinstance(source.value, dict):
                        raise DocumentError.at(source.place, "only mappings can be merged with <<")
                    merged = source.value | merged
            elif before and value.value is None and _splits_a_number(before[0], key_node):
                before[1].value = f"{before[0].value},{key}"
            elif key in own:
                cause = f"duplicate key; it is already on line {own[key].place_of().line}"
                own[key] = Located(Unreadable(cause), key_place)
            else:
                if value.value is None and ":" in key:
                    value.value = Unreadable("put a space after the colon")
                own[key] = value
            before = value_node, value
        return merged | own


def _splits_a_number(value: Node, key: Node) -> bool:
    """YAML takes `{ore: 0,65}` for two entries. Rejoined, it gets the decimal comma's message."""
    return (
        isinstance(value, ScalarNode)
        and value.value[-1:].isdigit()
        and key.value[:1].isdigit()
        and key.start_mark.index == value.end_mark.index + 1
    )


def _text(node: Node) -> str:
    # JSON escapes an emoji as a surrogate pair, which the parser leaves in two halves.
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _place(name: str, mark: StreamMark) -> SourceLocation:
    return SourceLocation(name, mark.line + 1, mark.column + 1)


def _last_place(name: str, found: re.Match[str]) -> SourceLocation:
    """That of the last letter of a match."""
    lines = found.string[: found.end()].split("\n")
    return SourceLocation(name, len(lines), len(lines[-1]))


def _undecodable(error: ReaderError, content: bytes, name: str) -> DocumentError:
    lines = content[: error.position].split(b"\n")
    place = SourceLocation(name, len(lines), len(lines[-1]) + 1)
    if error.encoding == "unicode":
        cause = f"holds the control character U+{error.character:04X}"
    else:
        cause = f"not {error.encoding.upper()} text, perhaps Windows-1252"
    return DocumentError.at(place, f"{cause}; save the file as plain text in the UTF-8 encoding")


def _malformed(error: MarkedYAMLError, name: str) -> DocumentError:
    mark = error.problem_mark or error.context_mark
    place = _place(name, mark)
    if isinstance(error, MaxDepthExceededError):
        return DocumentError.at(place, TOO_DEEP)
    if pasted := re.search("(?m)(^ *-?|:)\N{NO-BREAK SPACE}", mark.buffer):
        cause = "a no-break space, as a web page has; YAML needs a plain one"
        return DocumentError.at(_last_place(name, pasted), cause)
    comment = re.search(r"(?m)(^|[,{\[])[ \t]*+/(?=[/*])", mark.buffer)
    if comment and name.lower().endswith(".json"):
        return DocumentError.at(_last_place(name, comment), NO_COMMENTS)
    if re.match(r" *\t", mark.buffer[mark.pointer - mark.column :]):
        return DocumentError.at(place, "indented with a tab; YAML needs spaces")
    if mark.buffer[mark.pointer :].startswith("\t"):
        return DocumentError.at(place, "a tab; YAML needs a space here")
    return DocumentError.at(place, f"not valid YAML: {error.problem or error.context}")
