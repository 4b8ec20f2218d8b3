"""The module that `rtsai freeze --wasm` builds: in wasmtime, in Node and as a C library."""

import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from rtsai.hosts.bridge.wire import MAX_LINE_BYTES
from rtsai.lab.freezing import LICENCES, MODULE, trial
from rtsai.lab.outputs import FROZEN_MODULE
from rtsai.skirmish.tree.resolving import MOST_LEVELS
from tools.scripted_engine import SCRIPT, play_script

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
UPDATE, SAVE = {"kind": "update", "clock": 0}, {"kind": "save"}


@pytest.fixture(scope="module")
def module(frozen_module):
    from rtsai.lab.freezing.running import Module

    return Module(frozen_module / MODULE)


@pytest.fixture(scope="module")
def library(native_library):
    from tools.native_build import Library

    return Library(native_library)


@pytest.fixture(params=["module", "library"])
def opening(request):
    return request.getfixturevalue(request.param).bridge


@pytest.fixture
def send(opening):
    tell = opening(trial.answer)
    return lambda sent: json.loads(tell(json.dumps(sent) if isinstance(sent, dict) else sent))


@pytest.fixture
def same_replies(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    return __import__("same_replies")


def hello_with(text):
    return trial.HELLO | {"plans": [{"file": "mine.yaml", "text": text}]}


def test_it_is_small_holds_no_path_of_the_builder_and_can_be_built_again(frozen_module):
    content = (frozen_module / MODULE).read_bytes()
    assert len(content) <= 35_000_000
    for path in (ROOT, sys.prefix, frozen_module.parent):
        assert str(path).encode() not in content
    assert all(map(FROZEN_MODULE.describes, frozen_module.iterdir()))


def test_the_licences_of_what_it_holds_come_with_it(frozen_module):
    text = (frozen_module / LICENCES).read_text("utf-8")
    for name in ("Python", "rtsai", "attrs", "cattrs", "py_trees", "ruamel.yaml", "componentize"):
        assert f"=== {name}" in text
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in text


def test_every_message_leads_to_the_same_orders_as_in_cpython(opening):
    def outline(replies):
        return [
            (r["kind"], r.get("warnings"), [o["order"] for o in r.get("orders", ())])
            for r in replies
        ]

    script = YAML(typ="safe").load(SCRIPT)
    assert outline(play_script(script, opening)) == outline(play_script(script))


def test_a_whole_match_is_the_same_in_node_and_through_serve(
    same_replies, module, frozen_module, require
):
    peer = same_replies.recorded("sandbox hard easy fog", module.bridge)
    assert peer.game.winner() == "p1"
    node = [require(shutil.which("node"), "Node"), ROOT / "tools/native_serve.mjs", frozen_module]
    serve = [sys.executable, "-m", "rtsai", "serve", "--wasm", frozen_module / MODULE]
    assert (same_replies.difference(peer, node), same_replies.difference(peer, serve)) == (
        None,
        None,
    )


def test_a_peer_with_the_library_stays_in_lockstep_after_it_has_loaded_a_save(
    same_replies, module, library
):
    assert (
        same_replies.in_lockstep("sandbox hard normal", module.bridge, library.bridge, 90) is None
    )


def test_a_peer_that_was_told_something_else_is_found_out(same_replies, module):
    def misled(ask):
        return module.bridge(lambda line: ask(line).replace('"ore":', '"ore":1', 1))

    assert "checksums differ" in same_replies.in_lockstep(
        "sandbox hard easy", module.bridge, misled
    )


BAD_LINES = {
    "empty": ("", "not valid JSON"),
    "open lists": ("[" * 100_000, "nesting limit"),
    "closed objects": ('{"a":' * 5000 + "1" + "}" * 5000, "nesting limit"),
    "behind quotes": ('["\\\\","\\"",' + "[" * 5000, "nesting limit"),
    "behind brackets in text": ('["' + "]" * 5000 + '",' + "[" * 5000, "nesting limit"),
    "just within the first check": ("[" * 64, "not valid JSON"),
    "too long": (" " * 50 * MAX_LINE_BYTES, "size limit"),
    "not UTF-8": (b'{"kind": "\xff"}', "not valid JSON in UTF-8"),
    "a long number": ("9" * 100_000, "not valid JSON"),
    "a path": (trial.HELLO | {"plans": "plans"}, "plans[0]: this bridge reads no files; send"),
    "a mod's path": (trial.HELLO | {"mods": "mod.yaml"}, "mods[0]: this bridge reads no files"),
    "deep YAML": (hello_with("[" * 100), "nesting limit"),
    "YAML in a circle": (hello_with("&a [*a]"), "nesting limit"),
    "a misspelt key": (hello_with(trial.PLAN + "defnd: 1"), "mine.yaml:13:1"),
}


@pytest.mark.parametrize("name", BAD_LINES)
def test_a_bad_line_gets_its_error_and_the_bridge_goes_on(send, name):
    line, cause = BAD_LINES[name]
    assert cause in send(line)["error"]
    assert send(trial.HELLO)["kind"] == "done"


def test_deep_json_is_harmless_in_any_encoding_and_within_a_save(module):
    tell = module.bridge(trial.answer)
    assert "nesting limit" in tell(('["\u2222",' + "[" * 5000).encode("utf-16"))
    tell(json.dumps(trial.HELLO))
    save = json.loads(tell(json.dumps(SAVE)))["value"] | {"exact": "[" * 100_000}
    assert '"done"' in tell(json.dumps({"kind": "load", "save": save, "clock": 0}))


def test_the_deepest_plan_that_is_allowed_fits_the_stack(send):
    def chain(levels):
        condition = "(" * 30 + "time >= 0 " + "+ -(1 " * 28 + "- 1" + ")" * 58
        trees = {f"t{n}": {"each": [{"use": f"t{n + 1}"}]} for n in range(levels)}
        trees[f"t{levels}"] = {"when": condition}
        plan = {"id": "trial", "name": "Deep", "think": 1, "tree": {"use": "t0"}, "trees": trees}
        return send(trial.HELLO | {"plans": [plan]})

    assert "past the limit" in chain(MOST_LEVELS)["error"]
    assert any(chain(levels)["kind"] == "done" for levels in range(MOST_LEVELS // 2, 10, -1))
    assert [send(m)["kind"] for m in (UPDATE, {"kind": "explain"}, SAVE)] == ["done"] * 3


def test_running_out_of_memory_is_an_error_and_its_log_line_comes_as_a_warning(module):
    tell = module.bridge(trial.answer)
    tell(json.dumps(trial.HELLO))
    flood = '{"kind":"load","clock":0,"save":[' + "[[[[]]]]," * (MAX_LINE_BYTES // 9 - 9) + "0]}"
    assert "MemoryError" in json.loads(tell(flood))["error"]
    [warning] = json.loads(tell(json.dumps(UPDATE)))["warnings"]
    assert warning.startswith("the bridge failed on a message: MemoryError")


def test_bridges_share_nothing_on_several_threads_or_within_a_question(library):
    def saved(seed, meanwhile=lambda: None):
        tell = library.bridge(lambda line: (meanwhile(), trial.answer(line))[1])
        return [tell(json.dumps(m)) for m in (trial.HELLO | {"seed": seed}, UPDATE, SAVE)]

    alone, within = [saved(0), saved(1)], []
    assert alone[0] != alone[1]
    with ThreadPoolExecutor() as threads:
        assert list(threads.map(saved, range(2))) == alone
    assert [saved(0, lambda: within.append(saved(1))), *within] == alone
