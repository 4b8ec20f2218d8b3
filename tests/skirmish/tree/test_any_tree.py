"""Random trees of every registered node, in likely and unlikely places, in real fights."""

import json
import re
from functools import cache
from itertools import islice
from random import Random
from typing import get_args, get_origin

import attrs
import pytest

from rtsai import DocumentError, RtsAi, plan_from
from rtsai.core.conditions import Condition
from rtsai.core.located import locate
from rtsai.core.reader import choices_of, optional_of, read
from rtsai.core.settings import Scalar, Seconds, Share, fields_of
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario
from rtsai.skirmish.army.recruiting import Recruitment
from rtsai.skirmish.tree.registry import BUILT_IN
from rtsai.skirmish.tree.subtrees import uses_in
from rtsai.skirmish.view.places import Place

UNITS = ["worker", "soldier", "archer", "mage", "monk", "witch", "ferry", "balloon", "ranged"]
BUILDINGS = ["hq", "castle", "house", "dock", "tower", "silo", "nest"]
NAMES = {
    "unit": UNITS,
    "member": [*UNITS, "any"],
    "building": BUILDINGS,
    "type": UNITS + BUILDINGS,
    "squad or type": UNITS + BUILDINGS,
    "item": ["ore"],
    "ability": ["storm", "bless", "rage", "call", "rocket", "convert", "sleep"],
    "place": ["base", "enemy", "rally", "ally"],
    "trigger": ["early"],
    None: ["a", "b", "{0}"],
}
PLACES = [*NAMES["place"], [16, 4], [26, 12], [40, 20], {"forward": 0.4}]
TESTS = [
    *("time >= 0", "time >= 0", "time < 20", "time > 10", "chance < 0.7", "alarm", "var.a != 1"),
    *("own.soldiers * 2 > $enemy.soldiers", "lost.soldiers < 3", "income.ore >= 0 or wave > 0"),
    *("odds > 0.5", "health.hq > 0.5", "near.base.enemy == 0", "defence.odds < 9"),
]
SQUADS_TESTS = ["near.squad.enemy == 0", "squad.health > 0.8", "squad.odds > 1 / squad.size"]
WHERE = {"squad", "muster"}


class Writer:
    """It mostly puts before a node what that needs, so that most of its trees are played."""

    def __init__(self, seed):
        self.random, self.squads = Random(seed), 0
        self.pick = self.random.choice

    def sometimes(self, chance):
        return self.random.random() < chance

    def some(self, make, most=3):
        return [make() for _ in range(self.random.randint(1, most))]

    def value(self, kind, setting):
        kind, pick = optional_of(kind) or kind, self.pick
        if kind in (Place, Condition):
            return pick(PLACES if kind is Place else TESTS)
        if attrs.has(kind):
            return self.record(kind)
        if get_origin(kind) is tuple:
            return self.some(lambda: self.value(get_args(kind)[0], setting))
        if get_origin(kind) is dict:
            names = self.some(lambda: pick(NAMES[setting.names]))
            return {name: self.value(get_args(kind)[1], setting) for name in names}
        if kind in (int, float, Seconds, Share):
            number = pick([0, 0.3, 1] if kind is Share else [0, 1, 1, 2, 3, 5, 20, 1000])
            return min(max(number, setting.minimum or 0), setting.maximum or number)
        if kind in (str, Scalar):
            return True if kind is Scalar and self.sometimes(0.4) else pick(NAMES[setting.names])
        return pick([*choices_of(kind)] or [True, False])

    def record(self, kind):
        given = (f for f in fields_of(kind) if f.required or self.sometimes(0.3))
        data = {f.key: self.value(f.type, f.setting) for f in given}
        try:
            read(kind, locate(data))
        except DocumentError:
            return data if self.sometimes(0.02) else self.record(kind)
        return data

    def use(self, kind, given):
        """The node, after those that it needs."""
        nodes = []
        for key in sorted(needs(kind) - WHERE - given):
            givers = [k for k in BUILT_IN.values() if key in k.gives and fits(k, given)]
            if givers and key not in given:
                nodes += self.use(self.pick(givers), given)
        given |= kind.gives
        settings = self.record(kind.settings) if kind.settings else {}
        node = (
            settings if kind.key and self.sometimes(0.8) else {"use": kind.name, "with": settings}
        )
        return [*nodes, self.dressed(node, given)]

    def dressed(self, node, given):
        tests = TESTS + SQUADS_TESTS * ("squad" in given)
        keys = {key: self.pick(tests) for key in ("when", "start", "until")}
        keys |= {"for": 6, "cooldown": 3, "once": True, "id": self.pick("ab")}
        return node | {key: value for key, value in keys.items() if self.sometimes(0.04)}

    def nodes(self, given, depth=0):
        if depth < 2 and self.sometimes(0.3):
            children = [n for some in self.some(lambda: self.nodes(given, depth + 1)) for n in some]
            branch = {self.pick(["each", "each", "sequence", "selector", "random"]): children}
            return [self.dressed({"not": branch} if self.sometimes(0.1) else branch, given)]
        if "squad" not in given and depth < 2 and self.sometimes(0.3):
            return [self.dressed({"squad": self.squad(given, depth + 1)}, given)]
        anywhere = self.sometimes(0.003)
        kinds = [kind for kind in BUILT_IN.values() if anywhere or fits(kind, given)]
        special = [kind for kind in kinds if needs(kind) & {*WHERE, "levy"}]
        return self.use(self.pick(special if special and self.sometimes(0.7) else kinds), given)

    def branch(self, given, depth, most):
        children = [n for some in self.some(lambda: self.nodes(given, depth), most) for n in some]
        return {self.pick(["each", "each", "sequence", "selector"]): children}

    def squad(self, given, depth):
        self.squads += 1
        squad, given = self.record(Recruitment), given | {"muster"}
        if self.sometimes(0.5):
            squad = {"muster": self.branch(given, depth, 4)}
        given = given & {"fleet", "harvest", "alarm"} | {"squad"}
        return squad | {"name": f"s{self.squads}", "do": self.branch(given, depth, 4)}

    def plan(self, id):
        given = set()
        nodes = [node for _ in range(8) for node in self.nodes(given)]
        tree = {"each": [*nodes, {"use": "Produce"}]}
        think = self.pick([0.5, 1, 3])
        return {
            "id": id,
            "name": id,
            "think": think,
            "tree": tree,
            "triggers": {"early": "time > 5"},
        }


@cache
def needs(kind):
    """A stock subtree needs what its nodes do, less what they give."""
    if kind.make:
        return kind.needs
    text = json.dumps(kind.body.data())
    inner = [BUILT_IN[name] for name in uses_in(kind.body)]
    inner += (k for k in BUILT_IN.values() if k.key and re.search(rf'"{k.key}": "[^$]', text))
    lacking = set().union(*map(needs, inner)) - set().union(*(k.gives for k in inner))
    return lacking - WHERE if '"squad": {' in text else lacking


def fits(kind, given):
    if "squad" in given and (kind.name == "Crossings" or getattr(kind.make, "for_the_faction", 0)):
        return False
    givers = [[k for k in BUILT_IN.values() if key in k.gives] for key in needs(kind) - given]
    return all(any(fits(giver, given) for giver in each) for each in givers)


def staged(seed, arms, land):
    """Two armies within sight of each other, and for odd seeds a strait with boats."""
    strait = range(24, 30) if seed % 2 else ()
    rows = [
        "".join("~" if x in strait else cell.replace("w", ".") for x, cell in enumerate(row))
        for row in land(48, at3=(16, 21))
    ]
    seats = [Seat(f"p{n}", n % 2, "ab"[n % 2], race="north") for n in (1, 2, 3)]
    game = Scenario(rows, seats, rules=arms, fog=seed % 3 == 0, endless=True)
    for faction, x, shore in (("p1", 20, 24), ("p2", 32, 29)):
        for z, type in enumerate(["soldier", "soldier", "archer", *UNITS[1:6], "balloon"], 8):
            game.spawn(faction, type, x, z)
        if strait:
            game.spawn(faction, "ferry", shore + 0.5, 12)
    return game


def plays_on_alike(seed, arms, land, through_lua, seconds):
    """False if its trees are refused."""
    writer, game, resumed = Writer(seed), staged(seed, arms, land), staged(seed, arms, land)
    try:
        plans = [plan_from(writer.plan(id)) for id in "ab"]
        ai = RtsAi(game, plans, seed=seed)
    except DocumentError:
        return False
    game.run_until(writer.random.randint(1, seconds * 3) / 4, ai.update)
    resumed.load(game.save())
    (resumed_ai := RtsAi(resumed, plans)).load(through_lua(ai.save()))
    for each, its_ai in ((game, ai), (resumed, resumed_ai)):
        for until in range(0, seconds + 1, 10):
            each.run_until(until, its_ai.update)
            assert all(map(str, [*its_ai.explain("p1"), *its_ai.explain("p2"), *its_ai.factions()]))
    assert (resumed.save(), resumed_ai.save()) == (game.save(), ai.save()), seed
    return True


@pytest.mark.parametrize(
    ("seeds", "seconds"), [(range(8), 40), pytest.param(range(8, 108), 180, marks=pytest.mark.slow)]
)
def test_any_tree_is_refused_or_plays_on_alike_from_a_save(arms, land, through_lua, seeds, seconds):
    """About half are refused, and each new node changes which, so it goes on to further seeds."""
    more = range(seeds.start, seeds.stop + 2 * len(seeds))
    played = (seed for seed in more if plays_on_alike(seed, arms, land, through_lua, seconds))
    assert len([*islice(played, len(seeds) // 2)]) == len(seeds) // 2


def test_those_trees_have_every_registered_node():
    text = json.dumps([Writer(seed).plan("a") for seed in range(8, 108)])
    assert [
        n for n, k in BUILT_IN.items() if f'"{n}"' not in text and f'"{k.key}":' not in text
    ] == []
