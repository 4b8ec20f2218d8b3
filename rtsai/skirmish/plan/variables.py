"""What a plan's conditions can read."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import Any

from rtsai.core.conditions import Condition, look_up, unmet
from rtsai.core.dice import Dice
from rtsai.core.geometry import distance, within
from rtsai.core.lazy import lazy
from rtsai.core.settings import Seconds
from rtsai.skirmish.economy.ledger import Ledger
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.host.tags import ids_and_tags
from rtsai.skirmish.plan.places import Place
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.outlook import Outlook
from rtsai.skirmish.view.places import Places
from rtsai.skirmish.view.sight import Enemy, View

HUGE_RATIO = 100.0
"""Stands for a ratio to nothing."""
SIDES = ("own", "enemy", "ally")
"""Whose things `near.PLACE` can count."""
_NEAR = re.compile(rf"(?P<place>.+?)\.(?P<side>{'|'.join(SIDES)})(\.(?P<type>.+))?")


class Variables:
    """The variables of one faction in one think."""

    def __init__(
        self, rules: Rules, view: View, ledger: Ledger, state: FactionState, places: Places
    ) -> None:
        self.rules, self.view, self.ledger, self.state = rules, view, ledger, state
        self.places = places

    @lazy
    def outlook(self) -> Outlook:
        return Outlook(self.rules, self.view, self.state)

    def __call__(self, name: str) -> object:
        if name in PLAIN:
            return PLAIN[name][1](self)
        family, _, member = name.partition(".")
        return FAMILIES[family][2](self, member) if family in FAMILIES else None

    def unmet(self, conditions: Collection[Condition]) -> Condition | None:
        return unmet(conditions, self)

    @lazy
    def enemy_types(self) -> Counter[str]:
        return Counter([enemy.type for enemy in self.view.known])

    def _of_role(self, counts: Counter[str], role: str) -> int:
        return sum(n for type, n in counts.items() if self.rules.types[type].role == role)

    def own(self, role: str) -> int:
        return self._of_role(self.ledger.owned, role)

    def enemy(self, role: str) -> int:
        return self._of_role(self.enemy_types, role)

    def owned(self, name: str) -> int:
        return self.rules.count(self.ledger.owned, name)

    def done(self, name: str) -> int:
        return self.rules.count(self.view.done, name)

    def seen(self, name: str) -> int:
        return self.rules.count(self.enemy_types, name)

    def _fighting_strength(self, units: Collection[Entity] | Collection[Enemy]) -> float:
        return self.rules.strength(u for u in units if u.type not in self.rules.buildings)

    @lazy
    def own_strength(self) -> float:
        return self._fighting_strength(self.view.units)

    @lazy
    def enemy_strength(self) -> float:
        return self._fighting_strength(self.view.known)

    def strength_ratio(self) -> float:
        return self.own_strength / self.enemy_strength if self.enemy_strength else HUGE_RATIO

    @lazy
    def enemy_walk(self) -> float | None:
        start = self.view.enemy_start
        return start and self.view.walk(self.view.base, start)

    def closest_enemy(self) -> float | None:
        units = (e for e in self.view.enemies if e.type not in self.rules.buildings)
        return min((distance(unit, self.view.base) for unit in units), default=None)

    def since(self, trigger: str) -> float | None:
        fired = self.state.fired.get(trigger)
        return None if fired is None else round(self.view.now - fired, 6)

    def chance(self, name: str) -> float:
        """It depends only on the seed and the name, so asking for it changes no other chance."""
        left = self.state.set_out.get(name)
        return Dice(f"{self.state.dice.seed}/{name}/{left.count if left else 0}").random()

    def near(self, member: str) -> int | None:
        asked, view = _NEAR.fullmatch(member), self.view
        if not (asked and (area := self.places.find(Place(name=asked["place"])))):
            return None
        if asked["side"] == "enemy":
            things = self.places.enemies_within(area)
        else:
            side = view.allied if asked["side"] == "ally" else view.units + view.buildings
            things = within(side, area.radius, area)
        if asked["type"]:
            return self.rules.count(Counter([thing.type for thing in things]), asked["type"])
        return sum(thing.type not in self.rules.buildings for thing in things)

    def home_nodes(self, item: str) -> float:
        nodes = [node for node in self.view.nodes if node.item == item]
        near = {n.id: n for b in self.view.buildings for n in within(nodes, self.rules.near, b)}
        return sum(node.amount for node in near.values())


PLAIN: dict[str, tuple[str, Callable[[Variables], object]]] = {
    "time": ("The match clock.", lambda v: v.view.now),
    "wave": ("The waves that have left or lapsed.", lambda v: v.state.wave),
    "attacking": ("Its units that are out in waves.", lambda v: _on_waves(v.state)),
    "alarm": ("Whether it is defending its base.", lambda v: v.state.alarm_until > v.view.now),
    "supply.free": ("The supply that is not in use.", lambda v: _supply(v, free=True)),
    "supply.used": ("The supply in use.", lambda v: _supply(v, free=False)),
    "own.workers": ("Its workers, counting those queued.", lambda v: v.own("worker")),
    "own.soldiers": ("Its soldiers, counting those queued.", lambda v: v.own("soldier")),
    "own.buildings": ("Its buildings, counting sites.", lambda v: v.own("building")),
    "own.strength": ("The fighting strength of all its units.", lambda v: v.own_strength),
    "enemy.workers": ("Enemy workers in sight or seen lately.", lambda v: v.enemy("worker")),
    "enemy.soldiers": ("Enemy soldiers in sight or seen lately.", lambda v: v.enemy("soldier")),
    "enemy.buildings": ("Enemy buildings that it knows of.", lambda v: v.enemy("building")),
    "enemy.strength": ("The strength of those workers and soldiers.", lambda v: v.enemy_strength),
    "enemy.closest": ("The distance to the nearest enemy unit.", Variables.closest_enemy),
    "lead": ("`own.strength` divided by `enemy.strength`.", Variables.strength_ratio),
    "enemy.unseen": (
        "The soldiers that enemies may have out of sight.",
        lambda v: v.outlook.unseen(),
    ),
    "odds": (
        "The predicted outcome of its soldiers attacking the enemies' soldiers and towers, the"
        " unseen too. Above 1 is a win, and 2 is like outnumbering them two to one.",
        lambda v: v.outlook.in_attack,
    ),
    "odds.home": ("The same if the enemies attack its towers.", lambda v: v.outlook.at_home),
    "chance": (
        "A number from 0 to 1 that the seed draws again at each think.",
        lambda v: v.chance(f"at {v.view.now:.6f}"),
    ),
    "map.width": ("The map's extent in x.", lambda v: v.view.map_size.x),
    "map.height": ("The map's extent in z.", lambda v: v.view.map_size.z),
    "map.enemies": ("The enemy factions that are still playing.", lambda v: len(v.view.rivals)),
    "map.distance": ("The path length to the nearest enemy start.", lambda v: v.enemy_walk),
    "map.open": ("Whether any path leads to that start.", lambda v: v.enemy_walk is not None),
}
"""Each variable's meaning and value."""

FAMILIES: dict[str, tuple[str, str, Callable[[Variables, str], object]]] = {
    "stock": ("ITEM", "What it has left to spend.", lambda v, item: v.ledger.stock.get(item)),
    "nodes": ("ITEM", "What is left in the nodes near its buildings.", Variables.home_nodes),
    "own": ("TYPE", "How many it has, finished or under way.", Variables.owned),
    "done": ("TYPE", "How many it has finished.", Variables.done),
    "enemy": ("TYPE", "How many it sees or has seen lately.", Variables.seen),
    "since": ("TRIGGER", "The time since it fired. Before that it has no value.", Variables.since),
    "near": (
        "PLACE.SIDE",
        "The units that it sees near a place. SIDE is `own`, `enemy` or `ally`. "
        "Add `.TYPE` to count one type of unit or building.",
        Variables.near,
    ),
    "chance": (
        "NAME",
        "A number from 0 to 1 that the seed draws once for each name: `chance.north < 30%`. "
        "For the name of a squad, it is drawn again whenever that squad sets out.",
        Variables.chance,
    ),
    "story": ("NAME", "A variable of the game's.", lambda v, name: look_up(v.view.story(), name)),
}
"""Variables written `family.MEMBER`: what the member names, the meaning and the value."""


def variable_kind(name: str) -> Any:
    """The kind of value that a variable has; None if there is no such variable."""
    family, _, member = name.partition(".")
    if name not in PLAIN and not (member and family in FAMILIES):
        return None
    kinds = {"time": Seconds, "alarm": bool, "map.open": bool}
    return {"story": object, "since": Seconds}.get(family) or kinds.get(name, float)


def _on_waves(state: FactionState) -> int:
    return sum(
        len(squad.units)
        for squad in state.squads
        if (squad.kind, squad.phase) == ("wave", "active")
    )


def _supply(variables: Variables, *, free: bool) -> float | None:
    supply = variables.view.supply
    if supply is None:
        return None
    return variables.ledger.supply_free if free else supply.used


class VariableNames(Collection[str]):
    """The variables that exist in a game. With no catalogue, any item or type might."""

    def __init__(self, catalogue: Catalogue | None) -> None:
        members = {"ITEM": catalogue.items, "TYPE": ids_and_tags(catalogue)} if catalogue else {}
        self._open = tuple(f"{f}." for f, (of, _, _) in FAMILIES.items() if of not in members)
        self._names = [
            *PLAIN,
            *(f"{f}.{name}" for f, (of, _, _) in FAMILIES.items() for name in members.get(of, ())),
        ]

    def __contains__(self, name: object) -> bool:
        return name in self._names or str(name).startswith(self._open)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
