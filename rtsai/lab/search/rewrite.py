"""A tuned plan as the designer's own file with other numbers in it, comments and all."""

import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from rtsai.core import scalars
from rtsai.core.errors import RtsaiError
from rtsai.core.located import fold
from rtsai.core.yamlfiles import parse_yaml
from rtsai.lab.documents.readable import spelled
from rtsai.lab.documents.yamltext import block
from rtsai.lab.outputs import is_json, write_plan
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import plan_from

LINE_COLUMNS = 4096


def write_tuned(path: Path, tuned: Plan, heading: str, source: Path, id: str) -> bool:
    """Write a plan that stands alone, and say whether it has the comments of `id` in `source`."""
    data, comment = spelled(tuned), f"# {' '.join(heading.split())}\n"
    edited = None
    # Anchors can tie two numbers together, so the edit is only kept if it reads back right.
    with suppress(RtsaiError, OSError, YAMLError, StopIteration, ValueError):
        text = _dumped(_edited(source, id, data))
        if spelled(plan_from(parse_yaml(text.encode(), str(path))[0].data())) == data:
            edited = text
    write_plan(path, tuned, comment + (edited or "\n".join([*block(data), ""])))
    return edited is not None or is_json(path)


def _edited(source: Path, id: str, data: dict[str, Any]) -> Any:
    documents = _yaml().load_all(source.read_bytes())
    written = next(found for found in _mappings(list(documents)) if _id_of(found) == id)
    for key in [key for key in written if fold(str(key)) == "extends"]:
        del written[key]
    return _merged(written, data)


def _mappings(node: Any) -> Iterator[CommentedMap]:
    if isinstance(node, CommentedMap):
        yield node
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _mappings(child)


def _id_of(mapping: CommentedMap) -> str | None:
    return next((str(value) for key, value in mapping.items() if fold(str(key)) == "id"), None)


def _merged(written: Any, value: Any) -> Any:
    """What was written, with `value` in the places where it says something else."""
    if isinstance(written, list) and len(written) == 1 and not isinstance(value, list):
        value = [value]  # A list's only entry may stand alone.
    if isinstance(value, dict):
        written = written if isinstance(written, dict) else {}
        keys = {fold(str(key)): key for key in written}
        for name, inner in value.items():
            key = keys.get(fold(name), name)
            written[key] = _merged(written.get(key), inner)
        return written
    if isinstance(value, list):
        if not isinstance(written, list) or len(written) != len(value):
            return [_merged(None, inner) for inner in value]
        for index, inner in enumerate(value):
            written[index] = _merged(written[index], inner)
        return written
    with suppress(ValueError):
        if scalars.scalar(written) == scalars.scalar(value):
            return written
    return value


def _dumped(document: Any) -> str:
    text = io.StringIO()
    _yaml().dump(document, text)
    return text.getvalue().replace("\r\n", "\n")


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = LINE_COLUMNS
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml
