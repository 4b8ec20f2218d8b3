"""Lines as engines really write them, right and wrong."""

import io
import json
import os
import subprocess
import sys

import pytest

from rtsai.hosts.bridge import Bridge
from rtsai.hosts.bridge.session import converse
from rtsai.hosts.bridge.wire import MAX_LINE_BYTES, over_streams

PLAN = {
    "id": "dig",
    "name": "Dig",
    "think": 1,
    "workers": 2,
    "supplyMargin": 0,
    "build": [],
    "army": [{"unit": "elf", "weight": 1}],
    "every": 60,
    "growth": 1,
    "defend": True,
}
HELLO = {
    "kind": "hello",
    "protocol": 1,
    "mapSize": [40, 40],
    "catalogue": {
        "items": ["gold"],
        "near": 8,
        "types": [
            {"id": "hall", "role": "building", "size": 3, "makes": ["gnome", "elf"]},
            {"id": "gnome", "role": "worker", "cost": {"gold": 50}, "gathers": ["gold"]},
            {"id": "elf", "role": "soldier", "cost": {"gold": 80}, "dps": 5},
        ],
    },
    "factions": [
        {"id": "röd", "team": 1, "start": [5, 5], "ai": "dig"},
        {"id": "blå", "team": 2, "start": [35, 35]},
    ],
    "plans": [PLAN],
}
HIT = {"faction": "röd", "target": 1, "type": "hall", "attacker": None, "x": 5, "z": 5, "at": 9}
UPDATE = {"kind": "update", "clock": 10, "hits": [HIT]}
GNOME = {"id": 2, "type": "gnome", "faction": "röd", "x": 7, "z": 5}
SEEN = {
    "stock": {"gold": 50},
    "entities": [{"id": 1, "type": "hall", "faction": "röd", "x": 5, "z": 5}, GNOME],
    "enemies": [],
    "nodes": [{"id": 3, "item": "gold", "x": 9, "z": 5, "amount": 500}],
}


def answer(**changes):
    return {"kind": "answer", "value": SEEN | changes}


SAVE = {"kind": "save"}
CLEAN = [HELLO, UPDATE, answer(), SAVE]


def text_of(lines):
    def encoded(line):
        return line if isinstance(line, bytes) else json.dumps(line, ensure_ascii=False).encode()

    return b"".join(encoded(line) + b"\n" for line in lines)


def replies_to(lines):
    sink = io.BytesIO()
    converse(*over_streams(io.BytesIO(lines if isinstance(lines, bytes) else text_of(lines)), sink))
    return [json.loads(line) for line in sink.getvalue().splitlines()]


def test_an_update_raises_a_question_and_its_answer_brings_orders():
    _, question, done, _ = replies_to(CLEAN)
    assert (question["question"], question["faction"]) == ("observe", "röd")
    assert done["orders"] == [
        {"order": "train", "faction": "röd", "building": 1, "type": "gnome", "count": 1},
        {"order": "gather", "faction": "röd", "workers": [2], "node": 3},
    ]
    assert done["nextThink"] == 11


@pytest.mark.parametrize(
    "text",
    [
        b"\xef\xbb\xbf" + text_of(CLEAN),
        text_of(CLEAN).replace(b"\n", b"\r\n"),
        text_of(CLEAN).rstrip(),
        text_of(CLEAN).replace(b'"id": 2', b'"id": 2.0'),
        text_of(CLEAN).replace(b"mapSize", b"MapSize").replace(b'"x"', b'"X"'),
        text_of(CLEAN).replace("ö".encode(), b"\\u00f6"),
    ],
    ids=["BOM", "CRLF", "no last newline", "ids as floats", "PascalCase", "escapes"],
)
def test_other_languages_json_gives_the_same_replies(text):
    assert replies_to(text) == replies_to(CLEAN)


ANYWHERE = [
    (b"", "not valid JSON"),
    (b"{oops", "not valid JSON"),
    (b'{"kind": "update", "clock": 1,5}', "not valid JSON"),
    (b'{"kind": "update", "clock": NaN}', "NaN is not a JSON number"),
    ('{"kind": "röd"}'.encode("cp1252"), "UTF-8"),
    (b"[1]", "must be a JSON object, not a list"),
    (b"[" * 100_000 + b"]" * 100_000, "nesting limit"),
    (b" " * (2 * MAX_LINE_BYTES + 7), "size limit of 2097152 bytes"),
    ({}, "needs a 'kind'"),
    ({"kind": "updat"}, "did you mean 'update'?"),
    (HELLO | {"protocol": 2, "novelty": 1}, "speaks protocol 1, not '2'"),
]
REFUSALS = [
    *((place, *case) for place in range(3) for case in ANYWHERE),
    (0, UPDATE, "the next message must be 'hello'"),
    (0, HELLO | {"mapSize": 40}, "hello.mapSize: must be a list"),
    (0, HELLO | {"mapSize": [40, 0], "capabilities": ["water"]}, "both sides above 0"),
    (0, HELLO | {"factions": HELLO["factions"] * 2}, "'röd' is listed twice"),
    (0, HELLO | {"catalogue": HELLO["catalogue"] | {"items": ["ore"]}}, "unknown item 'gold'"),
    (0, HELLO | {"plans": [PLAN | {"build": ["hal"]}]}, "plans[0]: build[0]"),
    (0, HELLO | {"plans": "missing.yaml"}, "missing.yaml: cannot read it"),
    (0, HELLO | {"plans": "a\0b"}, "is not a path"),
    (0, HELLO | {"difficulty": "brutal"}, "unknown difficulty 'brutal'"),
    (0, HELLO | {"events": ["rts.ai.waves"]}, "did you mean 'rts.ai.wave'?"),
    (1, HELLO, "has had its 'hello'"),
    (1, answer(), "no question is open"),
    (1, UPDATE | {"hits": [HIT | {"faction": "grön"}]}, "unknown faction 'grön'"),
    (1, UPDATE | {"hits": [HIT, HIT | {"type": "hal"}]}, "unknown type 'hal'"),
    (1, {"kind": "setPlan", "faction": "blå", "plan": "dig"}, "unknown computer faction"),
    (1, {"kind": "setPlan", "faction": "röd", "plan": "nap"}, "unknown plan 'nap'"),
    (1, {"kind": "load", "save": {"kind": "skirmish"}, "clock": 99}, "the save is damaged"),
    (1, {"kind": "reload", "plans": [PLAN | {"think": 0}]}, "think: must be from 0.2"),
    (2, UPDATE, "the next message must be 'answer'"),
    (2, {"kind": "answer"}, "answer.value: is missing"),
    (2, answer(stock={}), "lacks 'gold'"),
    (2, answer(entities=[GNOME | {"x": None}]), "observe.entities[0].x"),
    (2, answer(entities=[GNOME | {"x": 1e300}]), "too large"),
    (2, answer(entities=[GNOME | {"hp": 3}]), "unknown key 'hp'"),
    (2, answer(entities=[GNOME | {"type": "troll"}]), "unknown type 'troll'"),
    (2, answer(entities=[GNOME | {"queue": ["troll"]}]), "unknown type 'troll'"),
    (2, answer(entities=[GNOME | {"order": "nap"}] * 50), "and 40 more"),
    (3, UPDATE | {"clock": 9}, "the clock went back from 10.0 to 9.0"),
]


@pytest.mark.parametrize(("place", "line", "cause"), REFUSALS, ids=[r[2] for r in REFUSALS])
def test_a_bad_line_gets_one_error_and_changes_nothing(place, line, cause):
    replies = replies_to([*CLEAN[:place], line, *CLEAN[place:]])
    assert cause in replies.pop(place)["error"]
    assert replies == replies_to(CLEAN)


def test_nobody_thinks_again_once_the_match_is_over():
    assert replies_to([HELLO, UPDATE | {"over": True}])[1]["nextThink"] is None


def test_a_warning_is_sent_once():
    stranger = HELLO | {"factions": [HELLO["factions"][0] | {"ai": "nap"}]}
    first, second = replies_to([stranger, UPDATE])
    assert "unknown plan 'nap'" in first["warnings"][0]
    assert second["warnings"] == []


def test_reload_reads_the_plan_files_again(tmp_path):
    file = tmp_path / "dig.json"
    file.write_text(json.dumps(PLAN))
    bridge = Bridge(lambda _: json.dumps(answer()))
    bridge.tell(json.dumps(HELLO | {"plans": str(file)}))
    file.write_text(json.dumps(PLAN | {"think": 7}))
    bridge.tell('{"kind": "reload"}')
    assert json.loads(bridge.tell(json.dumps(UPDATE)))["nextThink"] == 17


def test_a_message_from_inside_a_question_is_out_of_order():
    inner = []
    bridge = Bridge(lambda _: inner.append(bridge.tell(json.dumps(SAVE))) or json.dumps(answer()))
    bridge.tell(json.dumps(HELLO))
    assert json.loads(bridge.tell(json.dumps(UPDATE)))["orders"]
    assert "must be 'answer'" in inner[0]


@pytest.mark.slow
@pytest.mark.parametrize("command", [["rtsai", "serve"], ["rtsai.hosts.bridge"]], ids=" ".join)
@pytest.mark.parametrize("count", [0, 2, 4], ids=["at once", "in a question", "after a reply"])
def test_the_end_of_input_ends_the_process_with_status_0(command, count):
    text = text_of(CLEAN[:count])
    run = subprocess.run([sys.executable, "-m", *command], input=text, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
    assert list(map(json.loads, run.stdout.splitlines())) == replies_to(text)


@pytest.mark.slow
@pytest.mark.parametrize("command", [["rtsai", "serve"], ["rtsai.hosts.bridge"]], ids=" ".join)
def test_an_engine_that_quits_before_it_has_read_a_reply_ends_the_process_as_quietly(command):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        words = [sys.executable, "-m", *command]
        run = subprocess.run(words, input=text_of(CLEAN), stdout=pipe, stderr=subprocess.PIPE)
    assert (run.returncode, run.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("listed", "shared"),
    [([], []), (["teleports"], []), (["story", "teleports", "fog", "fog"], ["fog", "story"])],
)
def test_the_reply_to_hello_lists_the_capabilities_that_both_sides_know(listed, shared):
    [reply] = replies_to([HELLO | {"capabilities": listed}])
    assert reply["value"] == {"protocol": 1, "capabilities": shared}


@pytest.mark.parametrize(
    ("hello", "asked"),
    [
        ({}, None),
        ({"capabilities": ["story"]}, None),
        ({"capabilities": ["permits"]}, "allows"),
        ({"questions": ["allows"]}, "allows"),
        ({"questions": ["allows"], "capabilities": []}, "allows"),
    ],
)
def test_an_optional_question_goes_only_to_an_engine_that_offers_it(hello, asked):
    assert replies_to([HELLO | hello, UPDATE, answer()])[-1].get("question") == asked


def test_a_story_is_refused_only_from_an_engine_that_lists_its_capabilities_without_it():
    update = UPDATE | {"story": {"night": True}}
    for hello in (HELLO, HELLO | {"capabilities": ["story"]}):
        assert replies_to([hello, update])[-1]["question"] == "observe"
    _, refused, *rest = replies_to([HELLO | {"capabilities": []}, update, *CLEAN[1:]])
    assert refused["error"] == "update.story: the capabilities in 'hello' do not list 'story'"
    assert rest == replies_to(CLEAN)[1:]


def test_a_plan_that_needs_what_the_engine_lacks_is_warned_at_hello():
    hello = HELLO | {"plans": [PLAN | {"scout": {"unit": "gnome"}}]}
    assert replies_to([hello | {"capabilities": ["fog"]}])[0]["warnings"] == []
    [warning] = replies_to([hello | {"capabilities": []}])[0]["warnings"]
    assert "lacks the capability `fog`" in warning


def told(*messages):
    bridge = Bridge(lambda question: json.dumps(answer()))
    return [json.loads(bridge.tell(json.dumps(message))) for message in messages]


def test_plans_and_mods_as_text_are_read_as_their_files_are(tmp_path):
    texts = {
        "more.yaml": "\ufeffid: more\r\nextends: dig\r\nworkers: 1\r\n",
        "dig.json": json.dumps(PLAN),
        "notes.yaml": "# Nothing yet.",
        "mod.yaml": "difficulty: more",
    }
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())
    paths, mod_path = str(tmp_path), str((tmp_path / "mod.yaml").rename(tmp_path / "mod.txt"))
    *plans, mod = ({"file": name, "text": text} for name, text in texts.items())
    replies = told(HELLO | {"plans": plans, "mods": mod}, UPDATE, {"kind": "save"})
    assert replies == told(HELLO | {"plans": paths, "mods": mod_path}, UPDATE, {"kind": "save"})
    assert replies[-1]["value"]["state"]["difficulty"] == "more"


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"file": "a.yaml", "text": "\n\nid: a\nextends: nobody"}, "a.yaml:4"),
        ({"file": "a.yaml", "text": ""}, "a.yaml: holds no plan"),
        ({"file": "a.yaml", "text": "id: \ud800"}, "a.yaml:1"),
        ({"text": "id: a"}, "plans[0]: must have only a `file` and a `text`"),
        ({"file": "a.yaml", "text": 3}, "plans[0]: must have only a `file` and a `text`"),
    ],
)
def test_a_fault_in_a_plans_text_is_named_with_its_place(plan, cause):
    assert cause in told(HELLO | {"plans": [plan]})[0]["error"]


def test_the_checksum_is_that_of_a_save_and_changes_with_the_state():
    asked = {"kind": "checksum"}
    _, before, _, after, save = told(HELLO, asked, UPDATE, asked, {"kind": "save"})
    assert before["value"] != after["value"] == save["value"]["checksum"]
