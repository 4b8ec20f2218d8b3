"""Located values from a JSON file that is too large for the YAML reader, and mostly unwanted."""

import json
import re
from bisect import bisect_right
from pathlib import Path

from rtsai.core.located import MAX_DEPTH, TOO_DEEP, DocumentError, Located, SourceLocation
from rtsai.core.yamlfiles import NO_COMMENTS

MAX_BYTES = 16 * 1024 * 1024
MAX_VALUES = 1_000_000

Wanted = dict[str, "Wanted"]
"""The keys to keep of an object, or of each object in an array, with what to keep under each."""

_GAP = re.compile(r"[\s,:]*")
_COMMENT = re.compile(r"(//|#)[^\n]*|/\*.*?\*/", re.DOTALL)
_HEAD_BYTES = 4096
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


def opens_an_array(path: Path, of: str) -> bool:
    """Whether the file can be read and, comments apart, opens an array with that first value."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False
    text = _COMMENT.sub("", head.decode(json.detect_encoding(head), "ignore"))
    return "".join(text.split()).startswith(f"[{of}")


def read_json(path: Path, wanted: Wanted) -> Located:
    """Numbers stay as their text, as those of a YAML file do."""
    place = SourceLocation(str(path))
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise DocumentError.at(place, f"past the file size limit of {MAX_BYTES // 2**20} MB")
        text = content.decode(json.detect_encoding(content))
        _DECODER.decode(text)
        return _Walk(text, str(path)).value(0, wanted, 0)[0]
    except OSError as error:
        raise DocumentError.at(place, f"cannot read it: {error.strerror}") from error
    except UnicodeDecodeError as error:
        cause = "not UTF-8 text, perhaps Windows-1252; save the file in the UTF-8 encoding"
        raise DocumentError.at(place, cause) from error
    except json.JSONDecodeError as error:
        place = SourceLocation(str(path), error.lineno, error.colno)
        commented = _COMMENT.match(error.doc, error.pos)
        cause = NO_COMMENTS if commented else f"not valid JSON: {error.msg}"
        raise DocumentError.at(place, cause) from error
    except RecursionError as error:
        raise DocumentError.at(place, TOO_DEEP) from error


class _Walk:
    """Finds where the wanted values start, in a text that is known to be valid."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        self.lines = [0, *(found.end() for found in re.finditer("\n", text))]
        self.values = 0

    def value(self, at: int, wanted: Wanted, depth: int) -> tuple[Located, int]:
        """The next value, and where it ends."""
        at = self._skip(at)
        line = bisect_right(self.lines, at)
        place = SourceLocation(self.name, line, at - self.lines[line - 1] + 1)
        self.values += 1
        if self.values > MAX_VALUES:
            raise DocumentError.at(place, f"past the limit of {MAX_VALUES:,} values")
        if depth > MAX_DEPTH:
            raise DocumentError.at(place, TOO_DEEP)
        if self.text[at] == "[":
            items, at = [], at + 1
            while self.text[at := self._skip(at)] != "]":
                item, at = self.value(at, wanted, depth + 1)
                items.append(item)
            return Located(items, place), at + 1
        if self.text[at] == "{":
            entries, at = {}, at + 1
            while self.text[at := self._skip(at)] != "}":
                key, at = _DECODER.raw_decode(self.text, at)
                if key in wanted:
                    entries[key], at = self.value(at, wanted[key], depth + 1)
                else:
                    _, at = _DECODER.raw_decode(self.text, self._skip(at))
            return Located(entries, place), at + 1
        scalar, at = _DECODER.raw_decode(self.text, at)
        if isinstance(scalar, str):  # Half of a surrogate pair could not be printed.
            scalar = scalar.encode(errors="replace").decode()
        return Located(scalar, place), at

    def _skip(self, at: int) -> int:
        gap = _GAP.match(self.text, at)
        return gap.end() if gap else at
