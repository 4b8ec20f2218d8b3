"""What follows from the messages and the capabilities must not drift from them."""

import json
import re
import runpy
from pathlib import Path
from typing import get_args

from rtsai.hosts.bridge.messages import KINDS
from rtsai.hosts.bridge.payloads import record_of
from rtsai.skirmish.events import EVENTS
from rtsai.skirmish.hooks import HookName

ROOT = Path(__file__).parents[3]
PACKAGE = ROOT / "tools" / "csharp"


def test_the_schema_the_tables_and_the_csharp_records_are_up_to_date(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    made = runpy.run_path(ROOT / "tools" / "protocol.py")["files"]()
    stale = [p.name for p, text in made if not p.exists() or p.read_text("utf-8") != text]
    assert stale == [], "run: python tools/protocol.py"


def test_every_event_and_hook_has_a_record():
    lacking = [name for name in (*EVENTS, *get_args(HookName)) if not record_of(name)]
    assert lacking == [], "describe it in hosts/bridge/payloads.py; run: python tools/protocol.py"


def test_the_csharp_package_sends_every_kind_of_message():
    code = "".join(file.read_text("utf-8") for file in PACKAGE.glob("Runtime/*.cs"))
    assert set(re.findall(r"new (\w+)Message\b", code)) == {cls.__name__ for cls in KINDS.values()}


def test_the_unity_package_has_the_librarys_version():
    version = json.loads((PACKAGE / "package.json").read_bytes())["version"]
    assert f'\nversion = "{version}"' in (ROOT / "pyproject.toml").read_text("utf-8")
