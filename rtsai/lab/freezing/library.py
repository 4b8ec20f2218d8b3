"""The WebAssembly module as the sources of a C library, for platforms that allow no JIT."""

import re
import shutil
import struct
from collections.abc import Iterator
from pathlib import Path

from rtsai.hosts.bridge.wire import MAX_LINE_BYTES
from rtsai.lab.freezing import C_SOURCES, MODULE, binary
from rtsai.lab.freezing.binary import Reader
from rtsai.lab.freezing.linking import MEMORY_BYTES
from rtsai.lab.freezing.tools import run

CODE_FILES = 16
IMAGE_PART_BYTES = 2**20
"""A compiler needs some hundred times as much memory for an array as the array has."""
_ACCESS = "_default32(&instance->w2c_memory, "
_ADDRESS = re.compile(re.escape(_ACCESS) + r"\(u64\)\((\w+)\)(?: \+ (\d+)u?)?(?=[,)])")
_BEFORE_ANY_ACCESS = "#define DEF_MEM_CHECKS0"


def write_sources(scratch: Path, built: Path) -> None:
    """Translate the module in `built`, into a folder beside it."""
    module, folder = (built / MODULE).read_bytes(), built / C_SOURCES
    shutil.copytree(Path(__file__).with_name("c"), folder, copy_function=shutil.copyfile)
    sections = binary.sections_of(module)
    code = [part for part in sections if part[0] not in (binary.DATA, binary.DATA_COUNT)]
    (scratch / "code.wasm").write_bytes(binary.module_of(code))
    flags = ["--module-name=rtsai", f"--num-outputs={CODE_FILES}", "--no-debug-names"]
    run("wasm2c", scratch / "code.wasm", *flags, "-o", "module.c", cwd=folder)
    header = (folder / "module-impl.h").read_text("utf-8")
    start, marker, rest = header.partition(_BEFORE_ANY_ACCESS)
    assert marker, "wasm2c has written another header"
    sizes = {
        "MEMORY_BYTES": MEMORY_BYTES,
        "TABLE_ENTRIES": max(binary.entries(module, binary.TABLES, _table_size)),
        "LINE_BYTES": MAX_LINE_BYTES,
    }
    files = {
        "module-impl.h": f'{start}#include "checks.h"\n\n{marker}{rest}',
        "sizes.h": "".join(f"#define RTSAI_{name} {size}u\n" for name, size in sizes.items()),
        **{file.name: _checked(file.read_text("utf-8")) for file in folder.glob("module_*.c")},
        **dict(_image(module)),
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")


def _checked(code: str) -> str:
    """The code with each address given to `CHECKED`, of checks.h."""
    checked, count = _ADDRESS.subn(lambda at: f"{_ACCESS}CHECKED({at[1]}, {at[2] or 0}u)", code)
    assert count == code.count("_default32("), "wasm2c has written another kind of access"
    return checked


def _image(module: bytes) -> Iterator[tuple[str, str]]:
    """The files with the memory's first contents. wasm2c's own arrays take too long to compile."""
    image = bytearray(MEMORY_BYTES)
    for address, content in binary.entries(module, binary.DATA, _segment):
        image[address : address + len(content)] = content
    starts = range(0, len(image.rstrip(b"\0")) or 1, IMAGE_PART_BYTES)
    names = [f"rtsai_image_{number}" for number in range(len(starts))]
    for name, start in zip(names, starts, strict=True):
        rows = struct.iter_unpack("<8Q", image[start : start + IMAGE_PART_BYTES])
        words = ",\n".join(",".join(map(hex, row)) for row in rows)
        yield f"{name}.c", f"#include <stdint.h>\nconst uint64_t {name}[] = {{\n{words}\n}};\n"
    lines = [
        "#include <stdint.h>",
        f"#define PART_BYTES {IMAGE_PART_BYTES}",
        *(f"extern const uint64_t {name}[];" for name in names),
        f"static const uint64_t *const image[] = {{{', '.join(names)}}};",
    ]
    yield "image.h", "\n".join(lines) + "\n"


def _segment(reader: Reader) -> tuple[int, bytes]:
    opening, address, _ = reader.take(2), reader.number(), reader.byte()
    assert opening == bytes([0, binary.CONSTANT]), "a segment has no fixed address"
    return address, reader.sized()


def _table_size(reader: Reader) -> int:
    _, has_maximum, size = reader.byte(), reader.byte(), reader.number()
    return reader.number() if has_maximum else size
