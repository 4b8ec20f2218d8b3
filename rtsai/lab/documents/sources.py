"""A plan as `extends` and its layers leave it, with the file that gave each field."""

import json

from rtsai.core.located import SourceLocation, fold
from rtsai.lab.documents.readable import said, spelled
from rtsai.lab.documents.yamltext import block
from rtsai.skirmish.plan.fields import Plan

_ONE_LINE_COLUMNS = 60


def sources_of(plan: Plan) -> dict[str, list[str]]:
    """For each field, the line that set it, and then those that scaled it or added to it."""
    origin = plan.origin
    sources = {key: [_line(origin.place_of(key))] for key in said(plan)}
    for edit in origin.edits:
        key = next((key for key in sources if fold(key) == fold(edit.key)), None)
        if key and not edit.idle:
            sources[key].append(f"{_line(edit.place)} ({edit.what})")
    return sources


def annotated(plan: Plan) -> str:
    """The whole plan as YAML, with each field's sources in a comment."""
    lines, sources = ["---"], sources_of(plan)
    for key, value in said(plan).items():
        comment = " ".join(f"# {', '.join(sources[key])}".split())
        if key in ("tree", "trees"):
            lines += [f"{key + ':':<30}  {comment}", *block(spelled(plan)[key], "  ")]
        elif isinstance(value, list) and len(_flow(value)) > _ONE_LINE_COLUMNS:
            lines += [f"{key + ':':<30}  {comment}", *(f"  - {_flow(entry)}" for entry in value)]
        else:
            lines.append(f"{f'{key}: {_flow(value)}':<30}  {comment}")
    return "\n".join(lines)


def _flow(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _line(place: SourceLocation) -> str:
    return f"{place.file}:{place.line}" if place.line else place.file
