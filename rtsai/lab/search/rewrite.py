"""A tuned plan as the designer's own file with other numbers in it, comments and all."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ruamel.yaml.error import YAMLError

from rtsai.core.errors import RtsaiError
from rtsai.core.yamlfiles import parse_yaml
from rtsai.lab.documents.readable import spelled
from rtsai.lab.documents.splicing import YamlText
from rtsai.lab.documents.yamltext import block
from rtsai.lab.outputs import is_json, write_plan
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import plan_from


def write_tuned(path: Path, tuned: Plan, heading: str, source: Path, id: str) -> bool:
    """Write a plan that stands alone, and say whether it has the comments of `id` in `source`."""
    data, comment = spelled(tuned), f"# {' '.join(heading.split())}\n"
    edited = None
    # Anchors can tie two numbers together, so the edit is only kept if it reads back right.
    with suppress(RtsaiError, OSError, YAMLError, StopIteration, ValueError, KeyError):
        text = _edited(source, id, data)
        if spelled(plan_from(parse_yaml(text.encode(), str(path))[0].data())) == data:
            edited = text
    write_plan(path, tuned, comment + (edited or "\n".join([*block(data), ""])))
    return edited is not None or is_json(path)


def _edited(source: Path, id: str, data: dict[str, Any]) -> str:
    file = YamlText.of(source.read_bytes())
    own = next(span for span in file.root.walk() if (at := span.child("id")) and at.data() == id)
    text = file.document(own.path).remove((0, "extends")).set((0,), data, keeping=True)
    return text.text.rstrip("\n") + "\n"
