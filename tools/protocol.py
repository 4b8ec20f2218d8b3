"""Write all that follows from the messages and the capabilities: `python tools/protocol.py`.

That is the bridge's schema, the manual's tables, and the records and interfaces of the C# package.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import capability_tables
import csharp_records

from rtsai.core.files import write_whole
from rtsai.hosts.bridge.schema import protocol_schema

ROOT = Path(__file__).parents[1]


def files() -> Iterator[tuple[Path, str]]:
    yield ROOT / "docs" / "bridge.schema.json", json.dumps(protocol_schema(), indent=2) + "\n"
    yield from capability_tables.pages()
    yield from csharp_records.files()


if __name__ == "__main__":
    for path, text in files():
        write_whole(path, text)
