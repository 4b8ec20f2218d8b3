"""A script and a catalogue's file with every field, whole and with any one value spoiled."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML
from typer.testing import CliRunner

from rtsai.cli import app
from rtsai.hosts.bridge.calls import ORDERS
from rtsai.hosts.bridge.messages import KINDS
from rtsai.hosts.bridge.schema import protocol_schema
from tools.scripted_engine import SCRIPT, play_script

WHOLE = YAML(typ="safe").load(SCRIPT)
DESCRIBED = json.loads((Path(__file__).parents[2] / "samples/catalogue.json").read_bytes())
DEFINITIONS = protocol_schema()["$defs"]
ODD = [None, True, -1, 0, 1e-300, 1e18, 10**400, "", "elf", "\ud800", [], [[]], {}]


def places_in(data, path=()):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    return [path] + [place for key in keys for place in places_in(data[key], (*path, key))]


PLACES = [place for place in places_in(WHOLE) if len(place) > 1]


def test_the_script_has_every_message_order_and_field():
    """`answer` and `abort` are added by the engine that plays it."""
    assert {m["kind"] for m in WHOLE["messages"]} == KINDS.keys() - {"answer", "abort"}
    assert {order["order"] for order in WHOLE["answers"]["node"][0]["orders"]} == ORDERS.keys()
    values = [reduce(getitem, place, WHOLE) for place in PLACES]
    for name, record in DEFINITIONS.items():
        if record.get("additionalProperties") is False and name not in ("Answer", "Abort"):
            keys, required = record["properties"].keys(), set(record.get("required", ()))
            rows = [
                row for row in values if isinstance(row, dict) and required <= row.keys() <= keys
            ]
            assert keys - {key for row in rows for key in row} == set(), name


def test_the_script_is_played_without_an_error_and_raises_every_question(fits):
    replies = play_script(WHOLE)
    assert [reply for reply in replies if "error" in reply] == []
    for reply in replies:
        fits("FromBridge", reply)
    questions = {q["properties"]["question"]["const"] for q in DEFINITIONS["Question"]["oneOf"]}
    assert {reply["question"] for reply in replies if "question" in reply} == questions


def spoiled(data, place, value):
    copy = json.loads(json.dumps(data))
    reduce(getitem, place[:-1], copy)[place[-1]] = value
    return copy


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (("messages", 0, "terrain", 0), "...", "its rows must have one length"),
        (("messages", 0, "terrain"), ["."] * 1025, "limit of 1024 entries"),
        (("messages", 0, "nodes"), [{"name": f"n{n}"} for n in range(257)], "limit of 256 entries"),
        (("messages", 2, "faction"), "blue", "'blue'"),
        (("messages", 2, "squad", "do", "patrol", 0), "gait", "did you mean 'gate'?"),
        (("messages", 6, "action"), "flee", "must be one of attack, defend"),
        (("answers", "findSite", 0), [41, 3], "[41.0, 3.0] is off the map"),
        (("answers", "findSite", 0), -1, "-1 is not an index"),
        (("answers", "inSight", 0), [], "0 answers for"),
        (("answers", "observe", 0, "supply"), None, "observe.supply: is missing"),
        (("answers", "waterMap", 0, 0), "~", "rows of equal length"),
    ],
    ids=range(11),
)
def test_a_wrong_value_is_refused_with_its_cause(place, value, cause):
    replies = play_script(spoiled(WHOLE, place, value))
    assert cause in next(reply["error"] for reply in replies if "error" in reply)


@pytest.mark.slow
@settings(
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(st.sampled_from(PLACES), st.sampled_from(ODD))
def test_any_value_in_any_place_is_no_fault_of_ours(caplog, place, value):
    caplog.clear()
    replies = play_script(spoiled(WHOLE, place, value))
    assert [reply for reply in replies if "raised" in reply.get("error", "")] == []
    assert [record.exc_info for record in caplog.records if record.exc_info] == []


@pytest.mark.slow
@settings(max_examples=30)
@given(st.sampled_from(places_in(DESCRIBED)[1:]), st.sampled_from(ODD))
def test_a_catalogues_file_with_any_value_is_refused_or_gets_plans_that_are_valid(place, value):
    def rtsai(*words):
        return CliRunner().invoke(app, [*words, "--host", str(file)], catch_exceptions=False)

    with TemporaryDirectory() as folder:
        file, plans = Path(folder, "game.json"), str(Path(folder, "plans"))
        file.write_text(json.dumps(spoiled(DESCRIBED, place, value)))
        drafted = rtsai("draft", "--quick", "-o", plans)
        if drafted.exit_code:
            assert (drafted.exit_code, Path(plans).exists()) == (1, False)
        else:
            assert rtsai("check", plans).exit_code == 0
