"""The orders that outlast a click: those that wait, rally points, and abilities in use.

The sandbox gives a unit one order at a time, and says nothing when it gives that up. This follows
each order to its end, tells of those that came to nothing, and then gives the next.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import Factory, define, evolve, frozen

from rtsai.core.geometry import distance, nearest
from rtsai.hosts.sandbox import Sandbox
from rtsai.hosts.sandbox.state import TICK
from rtsai.lab.live.orders import Answer, Click, Orders
from rtsai.lab.live.screen import Notice
from rtsai.lab.report.fights import listed
from rtsai.skirmish.host.services import Entity

ARRIVED_CELLS = 4
"""A unit that stops this near to where it was sent has arrived. A building may stand there."""
SHOWN_SECONDS = 2
"""How long an ability that takes no time is drawn."""
MOST_WAITING = 32


@frozen
class Step:
    click: Click
    doing: str = ""
    """The order that the click has become. It has none while it waits."""


@frozen
class Use:
    """An ability that has been used."""

    caster: int
    type: str
    click: Click
    at: float


@define
class Entries:
    """All that a save keeps of it."""

    steps: dict[int, list[Step]] = Factory(dict)
    """Each unit's order, and then those that wait."""
    rallies: dict[int, Click] = Factory(dict)
    """For each building, the right-click that its new units get. Soldiers only go there."""
    uses: list[Use] = Factory(list)


class OrderBook:
    def __init__(self, game: Sandbox, faction: str, entries: Entries) -> None:
        self._game, self._faction, self.entries = game, faction, entries
        self._orders = Orders(game, faction)
        self._types = {kind.id: kind for kind in game.catalogue().types}
        self._abilities = {(t.id, a.id): a for t in self._types.values() for a in t.abilities}
        self._before = self._own()

    def give(self, click: Click) -> Answer:
        own, steps = self._own(), self.entries.steps
        chosen = [own[id] for id in click.units if id in own]
        are_buildings = bool(chosen) and all(map(self._is_building, chosen))
        site = own.get(click.target or 0)
        if click.order == "go" and are_buildings and not (site and site.progress < 1):
            return self._rally(click, chosen)
        # A building that builds puts up one site after another.
        queued = click.queued or (are_buildings and click.order == "make")
        busy = {unit.id: [*steps[unit.id]] for unit in chosen if queued and unit.id in steps}
        if any(len(waiting) > MOST_WAITING for waiting in busy.values()):
            return Answer(False, f"A unit can have {MOST_WAITING} orders waiting, and no more.")
        if click.order == "make":  # A site is placed and paid for at once.
            answer = self._begin(click)
            for id in (id for id in answer.units if id in busy and steps[id] != busy[id]):
                work = Step(steps[id][0].click)
                self._begin(evolve(busy[id][0].click, units=(id,)))
                steps[id] = [*busy[id], work]
            return answer
        if not busy or click.order not in ("go", "attack", "unload"):
            return self._begin(click)
        for id in busy:
            steps[id].append(Step(evolve(click, units=(), queued=False)))
        later = f"{listed(own[id] for id in busy)}: this order waits for the earlier ones."
        free = tuple(unit.id for unit in chosen if unit.id not in busy)
        now = self._begin(evolve(click, units=free)).text if free else ""
        return Answer(True, f"{later} {now}".strip())

    def follow(self) -> list[Notice]:
        """Call this after each step of the game."""
        before, own, entries = self._before, self._own(), self.entries
        self._before, now = own, self._game.clock()
        entries.steps = {id: steps for id, steps in entries.steps.items() if id in own}
        entries.rallies = {id: click for id, click in entries.rallies.items() if id in own}
        entries.uses = [use for use in entries.uses if now < use.at + self._lasts(use)]
        failed: dict[str, list[Entity]] = {}
        waiting: dict[Click, list[int]] = {}
        for id, steps in list(entries.steps.items()):
            if own[id].order not in ("idle", "gather"):
                continue
            if steps[0].doing and (cause := self._end(own[id], steps.pop(0), own)):
                failed.setdefault(cause, []).append(own[id])
            if not steps:
                del entries.steps[id]
            elif own[id].aboard is None:
                waiting.setdefault(steps[0].click, []).append(id)
        for unit in (own[id] for id in sorted(own.keys() - before.keys())):
            maker = nearest((each for each in before.values() if unit.type in each.queue[:1]), unit)
            if maker and maker.id in entries.rallies:
                rally, works = entries.rallies[maker.id], self._types[unit.type].role == "worker"
                click = rally if works else evolve(rally, target=None)
                waiting.setdefault(click, []).append(unit.id)
        notices = [Notice.of(f"{listed(us)} {cause}.", us[0], now) for cause, us in failed.items()]
        return notices + [n for click, ids in waiting.items() for n in self._go_on(click, ids, own)]

    def shown(self) -> dict[str, Any]:
        """What a page draws of it."""
        now, entries = self._game.clock(), self.entries
        casts = [
            (self._before[id].type, id, steps[0].click)
            for id, steps in entries.steps.items()
            if steps[0].doing == "cast" and id in self._before
        ]
        cooling: dict[int, dict[str, float]] = {}
        for use in entries.uses:
            ability = self._abilities[use.type, use.click.name]
            cooling.setdefault(use.caster, {})[ability.id] = use.at + ability.cooldown - now
            if now < use.at + max(ability.seconds, SHOWN_SECONDS):
                casts.append((use.type, use.caster, use.click))
        return {
            "routes": {id: [(s.click.x, s.click.z) for s in ss] for id, ss in entries.steps.items()}
            | {id: [(click.x, click.z)] for id, click in entries.rallies.items()},
            "cooling": cooling,
            "casts": [
                {"name": click.name, "caster": id, "x": click.x, "z": click.z}
                | {"radius": self._abilities[type, click.name].radius, "faction": self._faction}
                for type, id, click in casts
            ],
        }

    def _own(self) -> dict[int, Entity]:
        return {entity.id: entity for entity in self._game.entities(self._faction)}

    def _is_building(self, entity: Entity) -> bool:
        return self._types[entity.type].role == "building"

    def _lasts(self, use: Use) -> float:
        ability = self._abilities[use.type, use.click.name]
        return max(ability.cooldown, ability.seconds, SHOWN_SECONDS)

    def _rally(self, click: Click, buildings: list[Entity]) -> Answer:
        def trains(building: Entity) -> bool:
            made = (self._types[id].role for id in self._types[building.type].makes)
            return any(role in ("worker", "soldier") for role in made)

        if not (makers := list(filter(trains, buildings))):
            return Answer(False, "A building cannot move. Its orders are the buttons below.")
        rallies = self.entries.rallies
        if any(click.target == maker.id for maker in makers):
            self.entries.rallies = {id: at for id, at in rallies.items() if id not in click.units}
            return Answer(True, f"{listed(makers)}: no rally point.")
        rallies |= {maker.id: evolve(click, units=(), queued=False) for maker in makers}
        return Answer(True, f"{listed(makers)}: new units go there.")

    def _begin(self, click: Click) -> Answer:
        """Give an order now, in place of all that its units had."""
        steps = self.entries.steps
        casting = [
            id
            for id in steps
            if (steps[id][0].doing, steps[id][0].click.name) == ("cast", click.name)
        ]
        before = self._own()
        answer, own = self._orders.give(click, casting), self._own()
        for unit in (own[id] for id in answer.units if id in own):
            given = evolve(click, units=(), queued=False)
            if click.order == "stop":
                steps.pop(unit.id, None)
            elif click.order != "make":
                steps[unit.id] = [Step(given, unit.order)]
            elif unit.order == "build" and unit.target != before[unit.id].target:
                steps[unit.id] = [Step(Click("go", (), "", unit.target, click.x, click.z), "build")]
        return answer

    def _go_on(self, click: Click, ids: list[int], own: Mapping[int, Entity]) -> Iterator[Notice]:
        steps = self.entries.steps
        later = {id: steps.pop(id, [])[1:] for id in ids}
        answer = self._begin(evolve(click, units=tuple(ids)))
        steps |= {id: left for id in ids if (left := steps.get(id, []) + later[id])}
        if refused := [id for id in ids if id not in answer.units]:
            yield Notice.of(answer.text, own[refused[0]], self._game.clock())

    def _end(self, unit: Entity, step: Step, own: Mapping[int, Entity]) -> str | None:
        """Close an order that a unit has no longer. Says what it has failed to do, if anything."""
        click, kind = step.click, self._types[unit.type]
        friend = own.get(click.target or 0)
        match step.doing:
            case "move" | "attackMove" if self._orders.ways.bears(kind.moves, click):
                return "found no way there" if distance(unit, click) > ARRIVED_CELLS else None
            case "build" if friend and friend.progress < 1:
                return f"found no way to the {friend.type}, which is unfinished"
            case "repair" if friend and friend.health < 1:
                return f"found no way to the {friend.type}"
            case "board" if unit.aboard is None:
                return f"could not get aboard the {friend.type if friend else 'transport'}"
            case "unload" if any(each.aboard == unit.id for each in own.values()):
                return "found no ground to unload on"
            case "attack":
                enemies = (each for each in self._game.enemies(self._faction))
                enemy = next((each for each in enemies if each.id == click.target), None)
                return f"found no way to {enemy.faction}'s {enemy.type}" if enemy else None
            case "cast":
                if (
                    click.name in unit.ready
                    and self._abilities[kind.id, click.name].cooldown > TICK
                ):
                    return f"could not use {click.name}: its target is gone or out of reach"
                self.entries.uses.append(Use(unit.id, unit.type, click, self._game.clock()))
        return None
