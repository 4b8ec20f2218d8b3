import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue

import pytest

from rtsai import HostError
from rtsai.hosts.bridge.engine_side import EngineSide
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import EXTENDED_RULES, Sandbox, read_rules
from rtsai.testing.bridged import examine_engine

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.mark.slow
def test_the_sandbox_keeps_its_promises_through_the_bridge():
    seats = (Seat("p1", 1), Seat("p2", 2))
    game = Sandbox(Setup(seats, fog=True, rules=read_rules(EXTENDED_RULES)))
    game.allows = lambda faction, type: type != "house"
    to_bridge, to_engine = SimpleQueue(), SimpleQueue()

    def exchange(line):
        to_engine.put(line)
        return to_bridge.get(timeout=30)

    def tell(line):
        to_bridge.put(line)
        return to_engine.get(timeout=30) or sys.exit()

    def engine():
        side = EngineSide(game, tell)
        side.hello()
        while True:
            game.step()
            side.update()

    with ThreadPoolExecutor() as pool:
        pool.submit(engine)
        verdicts = examine_engine(to_bridge.get(timeout=30), exchange)
        to_engine.put(None)
    others = {name: v.outcome for name, v in verdicts.items() if v.outcome != "kept"}
    lacking = ["abilities", "transports", "upgrades", "income", "garrisons", "stealth", "points"]
    assert others == dict.fromkeys([*lacking, "saves"], "untried")
    assert "house" not in {entity.type for entity in game.entities("p1")}


def test_an_engine_that_stops_half_way_does_not_pass():
    with pytest.raises(HostError, match="ended before the suite was done"):
        examine_engine('{"kind": "save"}', lambda _: None)


def test_the_suite_negotiates_capabilities_as_the_bridge_does():
    hello = json.loads((SAMPLES / "bridge-1.jsonl").read_bytes().splitlines()[0])
    lines = []
    for extra in ({}, {"capabilities": ["fog", "teleports"]}):
        with pytest.raises(HostError, match="ended before"):
            examine_engine(json.dumps(hello | extra), lines.append)
    values = [json.loads(line).get("value") for line in lines]
    assert values == [None, {"protocol": 1, "capabilities": ["fog"]}]
