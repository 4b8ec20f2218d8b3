"""The promises about what a host tells. A docstring is the promise, as a failure quotes it."""

from collections import Counter
from copy import deepcopy
from itertools import product
from math import dist
from typing import Any

from rtsai.skirmish.host.capabilities import CAPABILITIES, FOG, POINTS, has_method
from rtsai.skirmish.host.services import Point
from rtsai.testing.trial import Trial, at, expect, named

IDLE_SECONDS = 5.0


def everything(trial: Trial) -> dict[str, Any]:
    """What the queries answer now, under the name of each call."""
    return {
        f"{query}({faction!r})": deepcopy(dict(answer) if query == "stock" else list(answer))
        for faction in (trial.us, trial.them)
        for query in ("entities", "enemies", "nodes", "stock")
        for answer in [getattr(trial.game, query)(faction)]
    }


def expect_same(first: dict[str, Any], second: dict[str, Any], when: str) -> None:
    for call, answer in first.items():
        listed = isinstance(answer, list) and len(answer) == len(second[call])
        for one, other in zip(answer, second[call], strict=True) if listed else ():
            expect(one == other, f"{call} gives {one}, but {when} {other}")
        expect(answer == second[call], f"{call} gives {answer}, but {when} {second[call]}")


def services(trial: Trial) -> None:
    """The host offers each capability that a type in its catalogue requires."""
    for capability in CAPABILITIES:
        for kind, method in product(capability.requiring(trial.catalogue), capability.methods):
            has = has_method(trial.game, method)
            expect(has, f"{kind.id} needs {method}(), which the host lacks")
    lacks = trial.catalogue.points and not POINTS.offered_by(trial.game)
    expect(not lacks, "the catalogue has `points`, and the host lacks that capability")


def start(trial: Trial) -> None:
    """A new match has started, is not over, and has each faction's things round its start."""
    trial.tick()
    expect(trial.game.started(), "started() is false though the clock runs")
    winner = getattr(trial.game, "winner", lambda: None)()
    expect(winner is None, f"winner() is {winner!r} at the start")
    for seat in trial.seats:
        expect(not seat.defeated, f"{seat.id} begins defeated")
        home = [e for e in trial.game.entities(seat.id) if dist(at(e), seat.start) <= trial.near]
        expect(home, f"{seat.id} has nothing within near={trial.near:g} of {seat.start}")


def asking(trial: Trial) -> None:
    """Asking changes nothing: until the next step, the clock and each answer stay the same."""
    clock, first = trial.game.clock(), everything(trial)
    expect_same(first, everything(trial), "asked again")
    expect(trial.game.clock() == clock, "the clock moved without a step")


def no_strategy(trial: Trial) -> None:
    """The host holds no strategy: with no order given, units stay idle and nothing is bought."""
    stock = {faction: dict(trial.game.stock(faction)) for faction in (trial.us, trial.them)}
    trial.run(IDLE_SECONDS)
    for faction, before in stock.items():
        for entity in trial.game.entities(faction):
            expect(entity.order == "idle", f"{named(entity)} took the order {entity.order!r}")
            expect(not entity.queue, f"{named(entity)} began to train {entity.queue}")
        after = trial.game.stock(faction)
        spent = [item for item in before if after[item] < before[item]]
        expect(not spent, f"{faction}'s stock fell from {before} to {dict(after)}")


def sites(trial: Trial) -> None:
    """`find_site` gives the first legal spot, or a legal place near a spot, or None."""
    _, kind = trial.building_to_try()

    def choice(*spots: Point) -> Point | None:
        spot: Point | None = trial.game.find_site(trial.us, kind.id, list(spots))
        return spot

    spots, good = trial.spots(trial.us, kind), trial.site(kind)
    expect(choice(good) == good, f"it gives {good}, but does not take that place when offered it")
    expect(choice() is None, "it finds a site among no spots")
    outside, size = Point(-trial.near, -trial.near), trial.game.map_size()
    if moved := choice(outside):
        on_map = all(0 <= value <= side for value, side in zip(moved, size, strict=True))
        expect(on_map, f"it takes {moved}, which is off the map")
    for building in trial.own(trial.us, "building")[:1]:
        site = choice(at(building))
        clear = site is None or dist(site, at(building)) >= trial.kinds[building.type].size / 2
        expect(clear, f"it puts a {kind.id} on top of {named(building)}")
    second = choice(outside, good) in (good, moved or good)
    expect(second, f"it gives up before {good}, the second of two spots")
    if other := choice(*(spot for spot in spots if spot != good)):
        in_order = choice(good, other) == good and choice(other, good) == other
        expect(in_order, f"of the legal spots {good} and {other} it does not take the first")


def paths(trial: Trial) -> None:
    """`path_length` gives a walk that is about as long as the straight line, or longer."""
    home, away = (at(trial.unit(faction)) for faction in (trial.us, trial.them))
    walk, line = trial.game.path_length(trial.us, home, away), dist(home, away)
    if walk is None:
        trial.needs_one_island()
    expect(walk is not None, f"it finds no way from {home} to {away}, where the enemy stands")
    expect(walk >= line / 2, f"it gives {walk:g} for two points that are {line:g} apart")


def places(trial: Trial) -> None:
    """`named_places` gives points on the map."""
    width, depth = trial.game.map_size()
    for name, (x, z) in trial.game.named_places().items():
        expect(0 <= x <= width and 0 <= z <= depth, f"{name!r} is at {x:g}, {z:g}, off the map")


def allies(trial: Trial) -> None:
    """`allied_entities` lists only what the other factions of the team have, without orders."""
    for seat in trial.seats:
        mates = [other.id for other in trial.seats if other.team == seat.team and other != seat]
        theirs = {(mate, e.id) for mate in mates for e in trial.game.entities(mate)}
        for e in trial.game.allied_entities(seat.id):
            expect((e.faction, e.id) in theirs, f"allied_entities({seat.id!r}) lists {named(e)}")
            hidden = e.order == "idle" and e.target is None and not e.item and not e.queue
            expect(hidden, f"allied_entities({seat.id!r}) gives away {e}")


def saves(trial: Trial) -> None:
    """After `load`, the game goes on as it did after `save`."""
    trial.offers("save")
    trial.needs_repeats()
    trial.set_to_work(trial.unit(trial.us))
    trial.run(IDLE_SECONDS)
    saved = deepcopy(trial.game.save())
    trial.run(IDLE_SECONDS)
    first = everything(trial)
    trial.game.load(saved)
    trial.run(IDLE_SECONDS)
    expect_same(first, everything(trial), "after loading")


class Standing:
    """The promises that hold at every moment. They are looked at all through the match."""

    def __init__(self) -> None:
        self._owners: dict[int, tuple[str, str]] = {}
        self._alive: set[int] = set()

    def entities(self, trial: Trial) -> None:
        """`entities` lists the faction's own living things, on the map, with health as a share."""
        width, depth = trial.game.map_size()
        for faction in (trial.us, trial.them):
            for e in trial.game.entities(faction):
                expect(e.faction == faction, f"entities({faction!r}) lists {named(e)}")
                expect(0 <= e.x <= width and 0 <= e.z <= depth, f"{named(e)} is at {at(e)}")
                expect(0 < e.health <= 1, f"{named(e)} has health {e.health:g}")
                expect(0 <= e.progress <= 1, f"{named(e)} has progress {e.progress:g}")

    def ids(self, trial: Trial) -> None:
        """An id is never used twice."""
        living = [e for faction in (trial.us, trial.them) for e in trial.game.entities(faction)]
        counts = Counter(entity.id for entity in living)
        for e in living:
            expect(counts[e.id] == 1, f"{counts[e.id]} entities have the id {e.id}")
            # A unit that was only out of the world, as in a mine, returns as what it was.
            was = self._owners.get(e.id, (e.faction, e.type))
            reborn = e.id not in self._alive and was != (e.faction, e.type)
            expect(not reborn, f"{named(e)} has the id of {was[0]}'s dead {was[1]}")
        self._owners |= {e.id: (e.faction, e.type) for e in living}
        self._alive = set(counts)

    def nodes(self, trial: Trial) -> None:
        """`nodes` lists each node once, and none that is dry."""
        nodes = trial.game.nodes(trial.us)
        expect(len({node.id for node in nodes}) == len(nodes), "two nodes have the same id")
        for node in nodes:
            expect(node.amount > 0, f"node {node.id} has the amount {node.amount:g}")

    def secrets(self, trial: Trial) -> None:
        """`enemies` lists only other teams, and hides their orders, targets, items and queues."""
        for faction in (trial.us, trial.them):
            for e in trial.game.enemies(faction):
                expect(e.faction != faction, f"enemies({faction!r}) lists {named(e)}")
                hidden = e.order == "idle" and e.target is None and not e.item and not e.queue
                expect(hidden, f"enemies({faction!r}) gives away {e}")

    def sight(self, trial: Trial) -> None:
        """`enemies` lists the units in sight and no others; without `in_sight`, all of them."""
        units = trial.walkers(trial.them)
        listed = {enemy.id for enemy in trial.game.enemies(trial.us)}
        # Engines round sight to tiles, so only a place that is well lit or well hidden counts.
        step = trial.near / 4
        offsets = ((0, 0), (step, 0), (-step, 0), (0, step), (0, -step))
        points = [Point(unit.x + dx, unit.z + dz) for unit in units for dx, dz in offsets]
        fog = FOG.of(trial.game)
        seen = [True] * len(points) if fog is None else fog.in_sight(trial.us, points)
        expect(len(seen) == len(points), f"in_sight() answers {len(seen)} of {len(points)} points")
        for number, unit in enumerate(units):
            lit = seen[number * len(offsets) : (number + 1) * len(offsets)]
            expect(unit.id in listed or not all(lit), f"{named(unit)} is in sight but not listed")
            expect(unit.id not in listed or any(lit), f"{named(unit)} is listed but not in sight")
