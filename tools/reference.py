"""Write the reference pages from the descriptions of the fields: `python tools/reference.py`."""

from pathlib import Path

from rtsai.core.files import write_whole
from rtsai.core.reference import reference
from rtsai.hosts.sandbox.map_files import MapFile
from rtsai.hosts.sandbox.rules import Rules
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.tree.variables import VARIABLES

PAGE = Path(__file__).parents[1] / "docs" / "plan-reference.md"
INTRODUCTION = """\
<!-- Made by tools/reference.py from the settings and variables in rtsai/skirmish. -->
# Plan reference

[Writing a plan](plans.md) explains the fields down to `armyCap`, and \
[Stronger plans](stronger-plans.md) the rest. \
A time is seconds or `3:30`, and a share is `0.65` or `65%`.
"""
SANDBOX_INTRODUCTION = """\
<!-- Made by tools/reference.py from the settings in rtsai/hosts/sandbox. -->
# Rules and map files

The fields of the two documents that [the sandbox](sandbox.md) reads. Lengths are in cells.
"""


def page() -> str:
    rows = [f"| `{each.name}` | {each.about} |" for each in VARIABLES if each.about]
    variables = "\n".join(["## Variables", "", "| Variable | Meaning |", "|---|---|", *rows, ""])
    return "\n".join([INTRODUCTION, reference(Plan), variables])


if __name__ == "__main__":
    write_whole(PAGE, page())
    sandbox = [SANDBOX_INTRODUCTION, reference(Rules), reference(MapFile)]
    write_whole(PAGE.with_name("sandbox-reference.md"), "\n".join(sandbox))
