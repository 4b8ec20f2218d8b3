"""The examples in docs/embedding.md and docs/bridge.md."""

import importlib.util
import inspect
import io
import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import attrs
import pytest

import rtsai
from rtsai.core.settings import fields_of
from rtsai.hosts.bridge.calls import ORDERS
from rtsai.hosts.bridge.messages import KINDS
from rtsai.hosts.bridge.session import converse
from rtsai.hosts.bridge.wire import over_streams
from rtsai.hosts.checked import OPTIONAL
from rtsai.hosts.sandbox.rules import Building, Technology, Unit

DOCS = Path(__file__).parents[2] / "docs"
GAME = DOCS / "examples/pygame_game"
EMBEDDING, BRIDGE = ((DOCS / f"{p}.md").read_text("utf-8") for p in ("embedding", "bridge"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def quoted_from(file, block):
    return " ".join(block.split()) in " ".join(file.read_text("utf-8").split())


@pytest.fixture
def game(tmp_path, monkeypatch, require):
    require(importlib.util.find_spec("pygame"), "pygame-ce")
    folder = shutil.copytree(GAME, tmp_path / "game")
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(GAME)
    return folder


def test_each_python_block_is_the_adapter_s_own_code_or_runs(game):
    for block in blocks(EMBEDDING, "python"):
        if block.startswith("def "):
            assert quoted_from(GAME / "adapter.py", block)
        else:
            exec(block, {})


@pytest.mark.slow
def test_the_commands_run(game):
    (game / "test_host.py").write_text(blocks(EMBEDDING, "python")[-1])
    for command in ["pytest test_host.py", *blocks(EMBEDDING, "sh")[0].splitlines()]:
        run = subprocess.run([sys.executable, "-m", *shlex.split(command)], capture_output=True)
        assert run.returncode == 0, run.stderr
    assert (game / "match.html").exists()


def test_the_first_exchange_happens_as_printed():
    lines = re.split(r"^[<>] ", blocks(BRIDGE, "text")[0], flags=re.MULTILINE)[1:]
    sent, sink = "\n".join(line.replace("\n", "") for line in lines[::2]), io.BytesIO()
    converse(*over_streams(io.BytesIO(sent.encode()), sink))
    assert list(map(json.loads, sink.getvalue().splitlines())) == list(map(json.loads, lines[1::2]))


def test_every_service_is_listed_with_its_arguments_and_every_record_with_its_fields():
    for protocol in (rtsai.Host, *OPTIONAL):
        for name, method in inspect.getmembers(protocol, inspect.isfunction):
            call = f"`{name}({', '.join(list(inspect.signature(method).parameters)[1:])})`"
            assert name.startswith("_") or call in EMBEDDING
    records = ("Catalogue", "Entity", "EntityType", "Faction", "Hit", "ResourceNode", "Supply")
    in_rules = {field.name for kind in (Building, Unit, Technology) for field in attrs.fields(kind)}
    fields = [(name, f.name) for name in records for f in attrs.fields(getattr(rtsai, name))]
    assert [
        field
        for name, field in fields
        if not re.search(rf"`[^`\n]*\b{field}\b[^`\n]*`", EMBEDDING)
        and not (name == "EntityType" and field in in_rules)  # The page refers to their reference.
    ] == []


def test_every_message_field_and_order_is_listed():
    keys = [field.key for message in KINDS.values() for field in fields_of(message)]
    assert [name for name in (*KINDS, *keys, *ORDERS) if f"`{name}`" not in BRIDGE] == []


def test_the_tables_of_capabilities_are_up_to_date():
    for path, text in runpy.run_path(DOCS.parent / "tools/capability_tables.py")["pages"]():
        assert path.read_text("utf-8") == text, "run: python tools/capability_tables.py"
