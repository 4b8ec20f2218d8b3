"""The kinds of file that the commands write, and how each is known again by what it holds.

A pattern also matches what earlier releases wrote. `tests/samples/outputs-1` has their openings.
"""

import json
import re
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

from attrs import frozen

from rtsai.core.errors import RtsaiError
from rtsai.core.files import write_whole
from rtsai.core.saves import digest
from rtsai.lab import freezing
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import plan_from

OPENING_BYTES = 2**16
"""A page's style comes before anything that tells one page from another."""

_PAGE = r'<!doctype html>\n<html lang="en">\n.*?<link rel="icon" href="data:,">\n'
_CHECKSUM = re.compile(r"^# Checksum of what rtsai wrote: \w+\n?", re.MULTILINE)
_PNG_HEADER_BYTES = 33
_PNG_TEXT = b"Software\0rtsai"


@frozen
class Kind:
    name: str
    """As in "it is not ... that rtsai wrote"."""
    describes: Callable[[Path], bool]


def write_plan(path: Path, plan: Plan, yaml: str) -> None:
    """As JSON if the name asks for it, or else as this YAML with a checksum that shows an edit."""
    write_whole(path, _as_json(plan) if is_json(path) else with_checksum(yaml))


def is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def with_our_name(png: bytes) -> bytes:
    """A picture that says which program made it, since nothing else in a PNG file does."""
    chunk = b"tEXt" + _PNG_TEXT
    whole = struct.pack(">I", len(_PNG_TEXT)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:_PNG_HEADER_BYTES] + whole + png[_PNG_HEADER_BYTES:]


def _as_json(plan: Plan) -> str:
    return json.dumps(plan.document(), indent=2, ensure_ascii=False) + "\n"


def with_checksum(yaml: str) -> str:
    text = _CHECKSUM.sub("", yaml)
    return f"{text}# Checksum of what rtsai wrote: {digest(text)}\n"


def _text(path: Path, most: int = -1) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(most)


def _begins(*patterns: str) -> Callable[[Path], bool]:
    return lambda path: bool(re.match("|".join(patterns), _text(path, OPENING_BYTES), re.DOTALL))


def _is_unedited_plan(heading: str) -> Callable[[Path], bool]:
    def describes(path: Path) -> bool:
        if is_json(path):
            return _is_plan_in_our_layout(_text(path))
        if not _begins(heading)(path):
            return False
        text = _text(path)
        return not _CHECKSUM.search(text) or with_checksum(text) == text

    return describes


def _is_plan_in_our_layout(text: str) -> bool:
    """JSON has no comments, but people do not order and spell a plan as we do."""
    try:
        return text == _as_json(plan_from(json.loads(text)))
    except (RtsaiError, ValueError, RecursionError):
        return False


def _is_in_a_replay(path: Path) -> bool:
    ours = _begins(r'start \{[^\n]*"PlayerData":\[\{"Name":"(p1|petra-\d)"')
    return ours(path.with_name("commands.txt"))


def _is_in_a_frozen_bridge(path: Path) -> bool:
    if path.is_dir():
        return any(path.glob("rtsai-*.dist-info")) or _is_with_a_module(path / freezing.LICENCES)
    return f"pyi-contents-directory {freezing.CONTENTS}".encode() in path.read_bytes()


def _is_with_a_module(path: Path) -> bool:
    if path.is_dir():
        path /= "CMakeLists.txt"
    elif path.name == freezing.MODULE:
        return all(word in path.read_bytes() for word in (b"\4host\3ask", b"rtsai.hosts.bridge"))
    ours = _begins(freezing.LICENCES_HEADING, r"[^\n]*`rtsai freeze --\w+` wrote this")
    return path.is_file() and ours(path)


SAVED_MATCH = Kind("a saved match", _begins(r'\{\s*"kind":\s*"match",\s*"format":'))
MATCH_REPORT = Kind("a match's report", _begins(_PAGE + r'.*<nav class="tabs" id="factions"'))
DEMO_REPORT = Kind(
    "a demo's report", _begins(_PAGE + "<title>(Grid battle|NPC roles|Missions and supply)<")
)
TOURNAMENT_REPORT = Kind("a tournament's report", _begins(_PAGE + "<title>Tournament on "))
TOURNAMENT_SHEET = Kind("a tournament's sheet", _begins("kind,player,opponent,map,seat,seed,"))
BALANCE_REPORT = Kind("a report on balance", _begins(_PAGE + "<title>Balance of "))
BALANCE_SHEET = Kind("a sheet on balance", _begins("kind,subject,against,map,is,"))
TREE_PICTURE = Kind(
    "a picture of a tree",
    _begins(
        r"digraph tree \{\n  graph \[rankdir=LR, ordering=out, ",
        r'<\?xml .*?<!-- Title: tree Pages: 1 -->.*?<title>n0</title>.*?stroke="#555555"',
        rf".PNG.{{,40}}tEXt{_PNG_TEXT.decode()}",
    ),
)
CATALOGUE = Kind("a game's catalogue", _begins(r'\{"catalogue":\{[^\n]*"types":\[\n'))
TUNED_PLAN = Kind("an unedited tuned plan", _is_unedited_plan(r"# Tuned from [^\n]*never saw\.\n"))
PROBED_PLAN = Kind(
    "an unedited plan of a probe", _is_unedited_plan(r"# It ([^\n]|\n#)* never(\n#)? saw\.\n")
)
EJECTED_PLAN = Kind("an unedited ejected plan", _is_unedited_plan(r"# Ejected from .*# Checksum"))
STRESS_TEST = Kind("an unedited test of a symptom", _is_unedited_plan(r"# Found by .*# Checksum"))
REPLAY = Kind("part of a replay", _is_in_a_replay)
FROZEN_BRIDGE = Kind("part of a bridge", _is_in_a_frozen_bridge)
FROZEN_MODULE = Kind("part of a bridge's module", _is_with_a_module)
