"""A staged sandbox match, in which p1 plays a plan that does only what a test asks of it."""

import json
from collections import defaultdict
from copy import deepcopy
from typing import NamedTuple

import pytest
from attrs import evolve

from rtsai import Hit, RtsAi, plan_from
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import DEFAULT_RULES, EXTENDED_RULES, Scenario, read_rules
from rtsai.skirmish.events import EVENTS

QUIET = {
    "id": "quiet",
    "name": "Quiet",
    "think": 1,
    "workers": 0,
    "supplyMargin": 0,
    "build": [],
    "army": [],
    "waves": [{"at": 100_000, "size": 1}],
    "every": 3600,
    "growth": 0,
    "defend": False,
}
ORDERS = ("train", "research", "place", "assist", "repair", "gather", "move", "attack")
RULES = {False: read_rules(DEFAULT_RULES), True: read_rules(EXTENDED_RULES)}
# The tests' sums hold however the sandbox's own game is balanced.
PRICES = {
    "worker": {"ore": 50},
    "soldier": {"ore": 60, "wood": 10},
    "archer": {"ore": 40, "wood": 35},
    "hq": {"ore": 200, "wood": 200},
    "house": {"wood": 50},
    "barracks": {"ore": 30, "wood": 100},
    "range": {"ore": 30, "wood": 120},
}


def drawn(width=64, depth=25, rock=(), **marks):
    """Open ground with p1 and its nodes in the west, and p2 in the east."""
    cells = {(10, 12): "1", (width - 8, 12): "2", (4, 10): "o", (4, 14): "w"}
    cells |= {cell: mark[-1] for mark, cell in marks.items()} | dict.fromkeys(rock, "#")
    return ["".join(cells.get((x, z), ".") for x in range(width)) for z in range(depth)]


class Order(NamedTuple):
    at: float
    name: str
    faction: str
    args: tuple


class Match(Scenario):
    """Keeps every order and event. `drops` says how many orders of a kind to ignore in silence."""

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.log, self.drops, self.events = [], defaultdict(int), defaultdict(list)
        for name in (*ORDERS, "attack_move", "board_transport", "unload_transport", "use_ability"):
            setattr(self, name, self._spy(name, getattr(self, name)))

    def _spy(self, name, give):
        def spy(faction, *args):
            self.log.append(Order(self.clock(), name, faction, args))
            if self.drops[name]:
                self.drops[name] -= 1
            else:
                give(faction, *args)

        return spy

    def attach(self, ai):
        self.ai = ai
        for event in EVENTS[:-1]:
            ai.on(event, self.events[event.removeprefix("rts.ai.")].append)
        return ai

    def play(self, until):
        self.run_until(until, self.ai.update)
        return self

    def skip_to(self, time):
        """Let the world run on with no update, as in a long pause of the opponent."""
        self.run_until(time)

    def orders(self, *names, faction="p1"):
        return [o for o in self.log if o.name in names and o.faction == faction]

    def trained(self):
        return [order.args[1] for order in self.orders("train")]

    def built(self):
        return [event["type"] for event in self.events["build"]]

    def count(self, type, faction="p1"):
        return len(self.find(faction, type))

    def squad(self, count, x=16, z=12, type="soldier", faction="p1"):
        return [self.spawn(faction, type, x, z) for _ in range(count)]

    def why(self, node):
        """The reason of the first node, of those that ran, whose name starts so."""
        traces = self.ai.explain("p1")
        return next(t.reason for t in traces if t.name.startswith(node) and t.status != "skipped")

    def call_a_soldier(self, type):
        """The sandbox calls whoever gathers or builds a worker, where other games do not."""
        listed = self.catalogue()
        kinds = (evolve(k, role="soldier") if k.id == type else k for k in listed.types)
        mended = evolve(listed, types=tuple(kinds))
        self.catalogue = lambda: mended

    def strike(self, victim, attacker=None):
        """Report a hit without staging a fight."""
        entity = self.entity(victim)
        hit = Hit(entity.faction, victim, entity.type, attacker, entity.x, entity.z, self.clock())
        for listener in self._listeners:
            listener(hit)

    @property
    def hq(self):
        return self.find("p1", "hq")[0]


@pytest.fixture
def plan():
    return lambda **fields: plan_from(QUIET | fields)


@pytest.fixture
def land():
    return drawn


@pytest.fixture
def stage():
    """The world alone. `tweak` maps a type, or `game`, to changes in its rules."""

    def stage(rows=None, seats=None, extended=False, tweak=(), stock=None, fog=False, rules=None):
        if rules:
            return Match(rows, seats, rules=rules, fog=fog, endless=True)
        rules = deepcopy(RULES[extended])
        parts = {kind["id"]: kind for kind in rules["buildings"] + rules["units"]} | {"game": rules}
        for id, cost in PRICES.items():
            parts[id]["cost"] = cost
        for id, changes in dict(tweak).items():
            parts[id].update(changes)
        seats = seats or (Seat("p1", 1, "quiet"), Seat("p2", 2))
        game = Match(rows or drawn(), seats, rules=rules, fog=fog, endless=True)
        if stock is not None:
            game.set_stock("p1", **dict.fromkeys(game.catalogue().items, stock))
        return game

    return stage


@pytest.fixture
def match(stage, plan):
    def match(rows=None, seats=None, extended=False, tweak=(), stock=None, fog=False, **fields):
        game = stage(rows, seats, extended, tweak, stock, fog)
        game.soldiers = game.squad(fields.pop("soldiers", 0))
        others = [plan(**other) for other in fields.pop("others", ())]
        options = {key: fields.pop(key) for key in ("mods", "difficulty", "seed") if key in fields}
        nodes = fields.pop("registry", None)
        game.attach(RtsAi(game, [plan(**fields), *others], nodes=nodes, **options))
        return game

    return match


@pytest.fixture(scope="session")
def through_lua():
    """Its JSON keeps no order of keys and 14 digits, and takes an empty table for a mapping."""

    def convert(data):
        if isinstance(data, dict):
            return {key: convert(data[key]) for key in sorted(data, reverse=True)}
        if isinstance(data, list):
            return [*map(convert, data)] or {}
        return float(f"{data:.14g}") if isinstance(data, float) else data

    return lambda save: convert(json.loads(json.dumps(save)))
