"""A tree as a file: DOT source, or a picture that Graphviz draws from it."""

import shutil
import subprocess
from pathlib import Path

from py_trees.behaviour import Behaviour

from rtsai.core.drawing import dot_tree
from rtsai.core.errors import RtsaiError
from rtsai.core.files import write_whole
from rtsai.lab.outputs import with_our_name

FORMATS = ("svg", "png", "dot")


def write_picture(root: Behaviour, path: Path) -> None:
    format = path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise RtsaiError(f"{path}: the name must end in .svg, .png or .dot")
    source = dot_tree(root)
    write_whole(path, source if format == "dot" else _drawn(source, format))


def _drawn(source: str, format: str) -> bytes:
    if not (program := shutil.which("dot")):
        raise RtsaiError(
            f"a .{format} picture needs Graphviz's program dot: install it with `apt install"
            " graphviz`, `brew install graphviz` or `winget install graphviz`, or write a .dot file"
        )
    done = subprocess.run([program, f"-T{format}"], input=source.encode(), capture_output=True)
    if done.returncode:
        raise RtsaiError(f"Graphviz failed: {done.stderr.decode(errors='replace').strip()}")
    return with_our_name(done.stdout) if format == "png" else done.stdout
