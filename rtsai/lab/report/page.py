"""One offline page from a template, with its style, script and data inside it."""

import base64
import gzip
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from rtsai.core.files import write_whole
from rtsai.core.scalars import clock

_FRAME = Path(__file__).parent / "frame"
_FILES = ("frame.css", "frame.js", "player.js", "tree.js", "chart.js", "choices.js")


def write_page(path: Path, template: Path, data: object = None, **context: Any) -> None:
    write_whole(path, render_page(template, data, **context))


def render_page(template: Path, data: object, shared: Sequence[Path] = (), **context: Any) -> str:
    """`NAME.html.jinja`, which extends `frame.html.jinja`, filled in from `context`.

    The `shared` styles and scripts go into the page, and then the files `NAME*.css` and `NAME*.js`
    beside the template, in the order of their names. The scripts share one scope with the frame's,
    in which `data` is the JSON value given here.
    """
    name = template.name.partition(".")[0]
    files = [
        *(_FRAME / file for file in _FILES),
        *shared,
        *sorted(template.parent.glob(f"{name}*")),
    ]
    styles, scripts = ([file for file in files if file.suffix == end] for end in (".css", ".js"))
    templates = Environment(
        loader=FileSystemLoader([template.parent, _FRAME]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["clock"] = clock
    return templates.get_template(template.name).render(
        context, frame={"style": _inline(styles), "script": _inline(scripts), "data": _pack(data)}
    )


def _inline(files: list[Path]) -> Markup:
    return Markup("\n".join(file.read_text(encoding="utf-8") for file in files))


def _pack(data: object) -> str:
    """Besides shrinking a replay, this leaves no text of a user's for the HTML parser to read."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
