"""Write the manual's tables of capabilities: `python tools/capability_tables.py`."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rtsai.core.files import write_whole
from rtsai.hosts.bridge.calls import arguments, wire_name
from rtsai.skirmish.host.capabilities import CAPABILITIES

DOCS = Path(__file__).parents[1] / "docs"
MARK = "<!-- Made by tools/capability_tables.py. -->\n"


def _methods() -> Iterator[str]:
    yield "| Capability | For | Methods |\n|---|---|---|\n"
    for c in CAPABILITIES:
        methods = "<br>".join(
            f"`{name}({', '.join(arguments(method))})`: {' '.join(str(method.__doc__).split())}"
            for name, method in c.methods.items()
        )
        yield f"| `{c.name}` | {c.description} | {methods} |\n"


def _messages() -> Iterator[str]:
    yield "| Capability | Orders | Questions | In `observe` | In `update` |\n"
    yield "|---|---|---|---|---|\n"
    for c in CAPABILITIES:
        kinds = (c.orders, c.questions, c.observed, c.updated)
        cells = " | ".join(_listed(map(wire_name, methods)) for methods in kinds)
        yield f"| `{c.name}` | {cells} |\n"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def pages() -> Iterator[tuple[Path, str]]:
    """Each page, with the table below its mark made anew."""
    for name, rows in (("embedding.md", _methods()), ("bridge.md", _messages())):
        before, after = (DOCS / name).read_text("utf-8").split(MARK)
        yield DOCS / name, before + MARK + "".join(rows) + re.sub(r"\A(\|.*\n)*", "", after)


if __name__ == "__main__":
    for path, text in pages():
        write_whole(path, text)
