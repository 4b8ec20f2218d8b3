"""A person's clicks as orders to the sandbox, each with an answer in words."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from math import ceil
from typing import Literal

from attrs import evolve, frozen

from rtsai.core.geometry import Spot, nearest_first
from rtsai.hosts.sandbox import Sandbox
from rtsai.lab.live.ways import Ways
from rtsai.lab.report.fights import listed
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity

_CAUSES = {
    "a capacity is short": "it is short of what it needs to work",
    "already upgrading": "it is being upgraded already",
    "cannot be carried": "it cannot be carried",
    "cannot hit that": "it cannot hit that",
    "cannot make that": "it cannot make that",
    "cannot repair": "it cannot repair",
    "ground taken": "something is in the way",
    "limit reached": "you have as many as the rules allow",
    "needs a target": "it needs a target, and not a place",
    "node full": "it has no room for more gatherers",
    "not finished": "the building is not finished",
    "not on a node": "it must stand on a node of its item",
    "not on a slot": "it must stand on a free slot",
    "not on the shore": "it must stand beside water",
    "nothing to build on": "it must stand on the building that it improves",
    "nothing to cancel": "it is no site, and its queue is empty",
    "off the map": "that is off the map",
    "out of range": "that is out of range",
    "queue full": "the queue is full",
    "transport full": "the transport is full",
    "wrong target": "it does not work on that",
}
"""The sandbox's causes of a refusal, where they need more words. Any other is shown as it is."""

Order = Callable[[Entity], str | None]
"""Gives one unit an order, or else says why not."""


@frozen
class Click:
    """`go` is a right-click, whose meaning depends on what is under it."""

    order: Literal["go", "attack", "stop", "make", "unload", "cast", "cancel"]
    units: tuple[int, ...]
    """What is selected."""
    name: str = ""
    """The type to make, or the ability to use."""
    target: int | None = None
    x: float = 0.0
    z: float = 0.0
    queued: bool = False
    """Whether it waits for the orders that its units have."""


@frozen
class Answer:
    done: bool
    text: str
    units: tuple[int, ...] = ()
    """Those that have taken the order."""


class Orders:
    """Gives one faction's orders through the services that a plan uses."""

    def __init__(self, game: Sandbox, faction: str) -> None:
        self._game, self._faction = game, faction
        self._rules = Rules(game.catalogue())
        self._types = self._rules.types
        self.ways = Ways(game.terrain())

    def give(self, click: Click, casting: Collection[int] = ()) -> Answer:
        """Those that are `casting` have been told to use the click's ability already."""
        own = {entity.id: entity for entity in self._game.entities(self._faction)}
        chosen = [own[id] for id in click.units if id in own and own[id].aboard is None]
        if not chosen:
            return Answer(False, "Select something of yours first.")
        if click.order == "make":
            return self._make(click, chosen)
        if click.order == "cast":
            return self._cast(click, chosen, casting)
        if click.order == "cancel":
            return self._cancel(chosen)
        if click.order == "unload":
            return self._unload(click, chosen, {entity.aboard for entity in own.values()})
        units = [entity for entity in chosen if entity.type not in self._rules.buildings]
        if not units and (site := own.get(click.target or 0)) and site.progress < 1:
            units = [entity for entity in chosen if entity.type in self._rules.yards]
        if not units:
            return Answer(False, "A building cannot move. Its orders are the buttons below.")
        if click.order == "stop":
            return self._each(units, "stop", lambda u: self._move(u, u))
        return self._send(click, units, own)

    def _send(self, click: Click, units: list[Entity], own: dict[int, Entity]) -> Answer:
        game, me, id = self._game, self._faction, click.target or 0
        if enemy := next((e for e in game.enemies(me) if e.id == id), None):
            deed = f"attack {enemy.faction}'s {enemy.type}"
            return self._each(units, deed, lambda u: game.attack(me, [u.id], id))
        if click.order == "attack":
            deed = "attack on the way there"
            to = click.x, click.z
            return self._walk(units, click, deed, lambda u: game.attack_move(me, [u.id], *to))
        friend, node = own.get(id), next((n for n in game.nodes(me) if n.id == id), None)
        if friend and friend.progress < 1:
            deed = f"work on the {friend.type}"
            return self._walk(units, friend, deed, lambda u: game.assist(me, [u.id], id))
        if node:
            deed = f"gather {node.item}"
            return self._walk(units, node, deed, lambda u: game.gather(me, [u.id], id))
        riders = [unit for unit in units if not self._types[unit.type].carries]
        if friend and self._types[friend.type].carries and riders:
            return self._board(riders, friend, own)
        menders = [unit for unit in units if self._types[unit.type].repairs]
        if friend and friend.health < 1 and self._types[friend.type].role == "building" and menders:
            deed = f"repair the {friend.type}"
            return self._walk(menders, friend, deed, lambda u: game.repair(me, [u.id], id))
        lands = all(self.ways.bears(self._types[unit.type].moves, click) for unit in units)
        deed = "move" if lands else "move as near as there is a way"
        return self._walk(units, click, deed, lambda u: self._move(u, click))

    def _walk(self, units: list[Entity], goal: Spot, deed: str, order: Order) -> Answer:
        """Give the order to those that are not cut off from its goal."""
        return self._each(units, deed, lambda u: self._cut_off(u, goal) or order(u))

    def _cut_off(self, unit: Entity, goal: Spot) -> str | None:
        moves = "air" if unit.type in self._rules.buildings else self._types[unit.type].moves
        if self.ways.bears(moves, goal) and not self.ways.leads(moves, unit, goal):
            return f"there is no way there {'by water' if moves == 'water' else 'on foot'}"
        return None

    def _board(self, riders: list[Entity], transport: Entity, own: dict[int, Entity]) -> Answer:
        """The nearest get the places. A transport that they cannot walk to comes to them."""
        kind, ids = self._types[transport.type], {rider.id for rider in riders}
        others = (e for e in own.values() if e.id not in ids)
        taken = sum(
            e.aboard == transport.id or (e.order, e.target) == ("board", transport.id)
            for e in others
        )
        boarding: list[Entity] = []

        def board(rider: Entity) -> str | None:
            if taken + len(boarding) >= kind.carries and self._types[rider.type].moves == "ground":
                return f"its {kind.carries} places are taken"
            if kind.role == "building" and (cause := self._cut_off(rider, transport)):
                return cause
            boards = self._game.board_transport
            cause = self._refusal(lambda u: boards(self._faction, [u.id], transport.id), rider)
            boarding.extend([] if cause else [rider])
            return cause

        answer = self._each(nearest_first(riders, transport), f"board the {kind.id}", board)
        if boarding and not self.ways.leads("ground", boarding[0], transport):
            self._move(transport, boarding[0])
            return evolve(answer, text=f"{answer.text} The {kind.id} comes to fetch them.")
        return answer

    def _move(self, unit: Entity, to: Spot) -> None:
        self._game.move(self._faction, [unit.id], to.x, to.z)

    def _unload(self, click: Click, units: list[Entity], loaded: set[int | None]) -> Answer:
        if not (transports := [unit for unit in units if unit.id in loaded]):
            return Answer(False, "Nobody is aboard. Select units and right-click the transport.")
        if not self.ways.is_beside_land(click):
            return Answer(False, "Cannot unload there: it has no ground to stand on.")
        unload, me = self._game.unload_transport, self._faction
        return self._each(transports, "unload", lambda u: unload(me, u.id, click.x, click.z))

    def _cancel(self, chosen: list[Entity]) -> Answer:
        busy = [entity for entity in chosen if entity.queue or entity.progress < 1] or chosen
        cancel = partial(self._game.cancel_production, self._faction)
        answer = self._each(busy, "cancel", lambda building: cancel(building.id))
        return evolve(answer, text=answer.text + " The price is paid back." * answer.done, units=())

    def _cast(self, click: Click, chosen: list[Entity], casting: Collection[int]) -> Answer:
        able = [each for each in chosen if click.name in each.ready]
        if not (ready := nearest_first((each for each in able if each.id not in casting), click)):
            why = "each that can has been told to already" if able else "it is not ready"
            return Answer(False, f"Cannot use {click.name}: {why}.")
        abilities = self._types[ready[0].type].abilities
        on_ground = any(a.radius or a.effect == "summon" for a in abilities if a.id == click.name)
        use = self._game.use_ability
        aim = click.name, None if on_ground else click.target, click.x, click.z
        return self._each(ready[:1], f"use {click.name}", lambda u: use(self._faction, u.id, *aim))

    def _make(self, click: Click, chosen: list[Entity]) -> Answer:
        game, me, kind = self._game, self._faction, self._types.get(click.name)
        makers = [e for e in chosen if kind and e.type in self._rules.makers[kind.id]]
        if not (kind and makers):
            return Answer(False, f"Nothing that is selected makes {click.name}.")
        if not self._rules.is_queued(kind.id):
            return self._build(click, kind, nearest_first(makers, click))
        maker = min(makers, key=lambda building: (building.progress < 1, len(building.queue)))
        deed, order = "train", partial(game.train, count=1)
        if kind.upgrade_of:
            deed, order = "upgrade to", partial(game.upgrade_building)
        elif kind.role == "research":
            deed, order = "research", partial(game.research)
        return self._each([maker], f"{deed} {kind.id}", lambda b: order(me, b.id, kind.id), kind)

    def _build(self, click: Click, kind: EntityType, builders: list[Entity]) -> Answer:
        """The nearest places the site, and the others join it."""
        if not (builders := [unit for unit in builders if not self._cut_off(unit, click)]):
            return Answer(False, f"Cannot build {kind.id}: nobody who is selected can get there.")
        game, me, first = self._game, self._faction, builders[0]

        def build(unit: Entity) -> None:
            if unit is first:
                game.place(me, unit.id, kind.id, click.x, click.z)
            else:
                site = next(entity.target for entity in game.entities(me) if entity.id == first.id)
                game.assist(me, [unit.id], site or 0)

        if cause := self._refusal(build, first):
            return Answer(False, f"Cannot build {kind.id}: {self._explain(cause, kind)}.")
        crew = [first, *(unit for unit in builders[1:] if not self._refusal(build, unit))]
        return Answer(True, f"{listed(crew)}: build {kind.id}.", tuple(unit.id for unit in crew))

    def _each(
        self,
        units: Sequence[Entity],
        deed: str,
        order: Order,
        product: EntityType | None = None,
    ) -> Answer:
        """Give each unit the order, and say who took it and why the others did not."""
        causes = {unit.id: self._refusal(order, unit) for unit in units}
        took = [unit for unit in units if not causes[unit.id]]
        words = [f"{listed(took)}: {deed}."] if took else []
        for cause in filter(None, dict.fromkeys(causes.values())):
            who = listed(unit for unit in units if causes[unit.id] == cause)
            cannot = "Cannot" if product else f"{who} cannot"
            why = "" if cause == "cannot gather" else f": {self._explain(cause, product)}"
            words.append(f"{cannot} {deed}{why}.")
        return Answer(bool(took), " ".join(words), tuple(unit.id for unit in took))

    def _refusal(self, order: Order, unit: Entity) -> str | None:
        before = Counter(self._game.refused)
        own = order(unit)
        return own or next((key.partition(": ")[2] for key in self._game.refused - before), None)

    def _explain(self, cause: str, product: EntityType | None) -> str:
        game, me = self._game, self._faction
        if product and cause == "cannot afford":
            short = {item: cost - game.stock(me)[item] for item, cost in product.cost.items()}
            lacks = (f"{ceil(amount)} more {item}" for item, amount in short.items() if amount > 0)
            return f"you need {' and '.join(lacks)}"
        if product and cause == "prerequisite missing":
            have = prerequisites_met(game, me)
            return f"it needs {' and '.join(id for id in product.requires if id not in have)} first"
        if cause == "no supply":
            supply = game.supply(me)
            houses = [kind for kind in products_of(game, me) if kind.provides]
            house = min(houses, key=lambda kind: sum(kind.cost.values()), default=None)
            cure = (
                f". {'Build' if house.role == 'building' else 'Train'} a {house.id}"
                if house and supply.capacity < supply.cap
                else ""
            )
            return f"{supply.used} of {supply.capacity} supply is used{cure}"
        return _CAUSES.get(cause, cause)


def prerequisites_met(game: Sandbox, faction: str) -> set[str]:
    """What is finished or researched. An upgraded building still counts as what it was."""
    have = {e.type for e in game.entities(faction) if e.progress == 1} | {*game.researched(faction)}
    was = {kind.id: kind.upgrade_of for kind in game.catalogue().types if kind.upgrade_of}
    while earlier := {was[id] for id in have if id in was} - have:
        have |= earlier
    return have


def products_of(game: Sandbox, faction: str) -> list[EntityType]:
    """The types of its race."""
    catalogue = game.catalogue()
    race = catalogue.of_race(next(each.race for each in game.factions() if each.id == faction))
    return [kind for kind in catalogue.types if kind.id in race]
