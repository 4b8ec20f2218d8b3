"""As much of WebAssembly's binary format as it takes to read and replace a few sections."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
Section = tuple[int, bytes]

CORE_HEADER = b"\0asm\1\0\0\0"
TYPES, IMPORTS, FUNCTIONS, TABLES, MEMORIES, GLOBALS, EXPORTS = range(1, 8)
CODE, DATA, DATA_COUNT = 10, 11, 12
FUNCTION, TABLE, MEMORY, GLOBAL = range(4)
END, CONSTANT, ADD = 0x0B, 0x41, 0x6A
PAGE_BYTES = 64 * 1024


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def take(self, count: int) -> bytes:
        self.at += count
        return self.data[self.at - count : self.at]

    def byte(self) -> int:
        return self.take(1)[0]

    def number(self) -> int:
        """A signed number is read rightly too, unless it is negative."""
        value = shift = 0
        while (byte := self.byte()) & 0x80:
            value, shift = value | (byte & 0x7F) << shift, shift + 7
        return value | byte << shift

    def sized(self) -> bytes:
        return self.take(self.number())

    def name(self) -> str:
        return self.sized().decode()

    def each(self, read: Callable[["Reader"], T]) -> list[T]:
        return [read(self) for _ in range(self.number())]


def number(value: int, signed: bool = False) -> bytes:
    """It must not be negative."""
    if value < (0x40 if signed else 0x80):
        return bytes([value])
    return bytes([value & 0x7F | 0x80]) + number(value >> 7, signed)


def sized(data: bytes | str) -> bytes:
    raw = data.encode() if isinstance(data, str) else data
    return number(len(raw)) + raw


def vector(items: Sequence[bytes]) -> bytes:
    return number(len(items)) + b"".join(items)


def sections_of(file: bytes) -> list[Section]:
    """Those of a core module or of a component."""
    reader, sections = Reader(file[len(CORE_HEADER) :]), []
    while reader.at < len(reader.data):
        sections.append((reader.byte(), reader.sized()))
    return sections


def module_of(sections: Iterable[Section]) -> bytes:
    return CORE_HEADER + b"".join(bytes([kind]) + sized(body) for kind, body in sections)


def edited(module: bytes, kind: int, edit: Callable[[Reader], bytes]) -> bytes:
    """The module with a new body for each entry of one section."""
    return module_of(
        (found, vector(Reader(body).each(edit)) if found == kind else body)
        for found, body in sections_of(module)
    )


def entries(module: bytes, kind: int, read: Callable[[Reader], T]) -> list[T]:
    return [
        e for found, body in sections_of(module) if found == kind for e in Reader(body).each(read)
    ]


def import_entry(reader: Reader) -> tuple[str, str, bytes]:
    """The module that it comes from, its name there, and its type."""
    module, name, start = reader.name(), reader.name(), reader.at
    kind = reader.byte()
    if kind in (TABLE, GLOBAL):
        reader.byte()
    if reader.number() & 1 and kind in (TABLE, MEMORY):  # It has a maximum besides its minimum.
        reader.number()
    if kind in (TABLE, MEMORY):
        reader.number()
    return module, name, reader.data[start : reader.at]


def export_entry(reader: Reader) -> tuple[str, bytes]:
    """Its name, and what it stands for."""
    return reader.name(), reader.take(1) + number(reader.number())
