"""List all that programs may depend on: `python tools/public_api.py > tests/samples/api.txt`.

A line may be added to that file, or gain an optional parameter. None may go.
"""

import inspect
from collections.abc import Iterator
from enum import Enum
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

import attrs
from typer.main import get_command

from rtsai.cli import app


def modules() -> Iterator[str]:
    """Those that have an `__all__`."""
    root = Path(str(files("rtsai")))
    for file in sorted(root.rglob("*.py")):
        if "\n__all__" in file.read_text("utf-8"):
            parts = file.relative_to(root.parent).with_suffix("").parts
            yield ".".join(parts).removesuffix(".__init__")
    yield "rtsai.trees"


def signature(function: Any) -> str:
    """Names, kinds and which are optional: the same on every Python."""
    parameters = [
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else ...)
        for p in inspect.signature(function).parameters.values()
        if p.name != "self"
    ]
    return str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def members(name: str, cls: type) -> Iterator[str]:
    if issubclass(cls, Enum):
        yield f"{name}: {' '.join(member.name for member in cls)}"
        return
    built = attrs.has(cls) or hasattr(cls, "_fields") or "__init__" in vars(cls)
    yield name + (signature(cls) if built and not getattr(cls, "_is_protocol", False) else "")
    ours = [base for base in cls.__mro__ if base.__module__.startswith("rtsai")]
    for key in sorted({key for base in ours for key in vars(base) if not key.startswith("_")}):
        if inspect.isroutine(member := getattr(cls, key)):
            yield f"{name}.{key}{signature(member)}"
        elif isinstance(member, property):
            yield f"{name}.{key}"


def public_api() -> Iterator[str]:
    for module in map(import_module, modules()):
        for key in sorted(module.__all__):
            name, value = f"{module.__name__}.{key}", getattr(module, key)
            if inspect.isclass(value):
                yield from members(name, value)
            else:
                yield name + (signature(value) if inspect.isfunction(value) else "")
    commands: Any = get_command(app)
    for name, command in sorted(commands.commands.items()):
        for parameter in command.params:
            yield f"$ rtsai {name} {' '.join(parameter.opts + parameter.secondary_opts)}"


if __name__ == "__main__":
    print(*public_api(), sep="\n")
