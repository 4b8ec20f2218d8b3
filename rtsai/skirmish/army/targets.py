"""What an attack goes for. The stock subtree `Target` tries one kind of target after another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from attrs import define, frozen

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Point, Spot, centre, distance, nearest, nearest_first, within
from rtsai.core.lazy import lazy
from rtsai.core.settings import Seconds, setting
from rtsai.skirmish.army.distractions import is_bait
from rtsai.skirmish.army.scouting import Squares
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import GROUND, ODDS, Subtree
from rtsai.skirmish.settings import listed
from rtsai.skirmish.view.ground import Ground
from rtsai.skirmish.view.odds import SUPPORT
from rtsai.skirmish.view.places import Circle
from rtsai.skirmish.view.sight import Enemy
from rtsai.skirmish.view.worth import decoys, stakes, wall_in_the_way

NO_TARGET = "no enemy is left that can be reached"
DEFENDED = "every target is too well defended for these soldiers"
MOST_TRIED = 32
"""How many targets of one kind are tested for a way there."""
MARGIN = 1.05
"""An attack leaves only at odds this much above those at which it would turn back."""


@frozen
class AttackStyle:
    """Written on a branch, these hold for each attack within it that does not give its own."""

    targets: tuple[str, ...] = listed(
        "Enemy types to go for before any other target.", default=(), names="type", one_or_more=True
    )
    retreat: float | None = setting(
        "It falls back from a fight whose predicted odds are worse than this.",
        default=None,
        minimum=0,
        maximum=10,
    )
    assemble: Seconds | None = setting(
        "The longest that it waits for its soldiers to come together first.",
        default=None,
        minimum=1,
        maximum=600,
    )
    retarget: Seconds | None = setting(
        "It leaves a target after this long without progress. A wave without this stops at its"
        " first target, and a squad waits 30 s.",
        default=None,
        minimum=1,
        maximum=3600,
    )


class Aim(NamedTuple):
    x: float
    z: float
    what: str
    id: int | None = None
    faction: str = ""


@define(slots=False)
class Party:
    """Units for which a target is sought."""

    ground: Ground
    units: list[Entity]
    start: Spot | None = None
    """The nearest target to this is chosen; by default, to the unit in their middle."""
    area: Circle | None = None
    """The place that they are to clear, if they are not to go for any enemy."""
    choosy: bool = False
    """Whether they pass decoys by. A wave without `retarget` takes the nearest building."""
    target: Aim | None = None
    why: str = NO_TARGET
    """Why they have none."""

    @lazy
    def origin(self) -> Spot:
        return self.start or nearest(self.units, centre(self.units)) or self.units[0]

    @lazy
    def types(self) -> Counter[str]:
        return Counter([unit.type for unit in self.units])

    @lazy
    def groups(self) -> list[list[Entity]]:
        return self.ground.groups(nearest_first(self.units, self.origin))


PARTY = Key[Party]("party")


def is_given_up(node: Commander, place: Spot, id: int | None) -> bool:
    """Whether a target has been abandoned, or is bait. It is taken only if there is no other."""
    enemy = node.view.known_by_id.get(id)
    return node.state.avoids("target", place) or bool(enemy and is_bait(node.state, enemy))


class Target(Subtree):
    """Chooses the best target that an attack can reach, of the first kind that has one."""

    Settings = AttackStyle


class FindTarget(Commander):
    """Passes when it finds a target of one kind. The units that cannot get there are left out."""

    party = PARTY.write()
    ground = GROUND.read()
    odds = ODDS.read()

    @frozen
    class Settings(AttackStyle):
        among: Literal["preferred", "buildings", "units", "place", "abandoned"] = setting(
            "The kind. A `place` is the one to be cleared, or else an enemy's start."
        )

    settings: Settings

    def label(self) -> str:
        return f"FindTarget ({self.settings.among})"

    def act(self) -> bool:
        party, abandoned = self.party, self.settings.among == "abandoned"
        aims = (
            aim
            for aim in self._aims()
            if (party.area and not aim.id) or is_given_up(self, aim, aim.id) == abandoned
        )
        for aim in map(self._way_in, self._in_order(aims)[:MOST_TRIED]):
            if self._is_a_stronghold(aim):
                party.why = DEFENDED
            elif units := self._able(aim):
                party.target, party.units = aim, units
                return self.succeed("{} at {:.0f}, {:.0f}", aim.what, aim.x, aim.z)
        return self.fail(party.why)

    def _in_order(self, aims: Iterable[Aim]) -> list[Aim]:
        """The nearest first, but a building that others need is worth a short walk."""
        party, settings, extra = self.party, self.settings, stakes(self.rules, self.view)
        start, near = party.area or party.origin, self.rules.near
        aims = sorted(aims, key=lambda aim: distance(aim, start) - near * (aim.id in extra))
        if party.area or not (party.choosy or settings.retarget):
            return aims
        real = [aim for aim in aims if aim.what not in decoys(self.rules)]
        if settings.retreat and settings.among == "buildings":
            real.sort(key=lambda aim: -self._worth(aim, extra.get(aim.id or 0, 0)))
        if settings.retreat and len(self.view.rivals) > 1:
            real.sort(key=lambda aim: aim.faction not in self.odds.weakest_team)
        return real or ([] if self._has_a_start_to_see() else aims)

    def _has_a_start_to_see(self) -> bool:
        view, starts = self.view, [Point(*rival.start) for rival in self.view.rivals]
        hidden = (s for s, seen in zip(starts, view.in_sight(starts), strict=True) if not seen)
        return any(not self.state.avoids("target", start) for start in hidden)

    def _worth(self, aim: Aim, stake: float) -> float:
        """Its price and what hangs on it, over the time to walk there and destroy it."""
        rules, units, known = self.rules, self.party.units, self.view.known_by_id[aim.id]
        dps = sum(n * rules.damage(id, aim.what) for id, n in self.party.types.items())
        walk = distance(self.party.origin, aim) / (rules.types[units[0].type].speed or 1)
        seconds = walk + rules.types[aim.what].hp * known.health / (dps or 1e-9)
        price = rules.price(aim.what) or max(rules.prices.values()) or 1
        return (price + stake) / max(seconds, 1e-9)

    def _way_in(self, aim: Aim) -> Aim:
        party = self.party
        wall = decoys(self.rules) and wall_in_the_way(
            self.rules, self.view, self.ground, party.units, party.origin, aim
        )
        return Aim(wall.x, wall.z, wall.type, wall.id) if wall else aim

    def _aims(self) -> list[Aim]:
        rules, view, area = self.rules, self.view, self.party.area
        known: Sequence[Enemy] = view.enemy_grid.within(area.radius, area) if area else view.known
        if rules.walls and self.settings.among != "preferred":
            known = [enemy for enemy in known if enemy.type not in rules.walls]
        buildings = [enemy for enemy in known if enemy.type in rules.buildings]
        starts = [Aim(*rival.start, f"the start of {rival.id}") for rival in view.rivals]
        match self.settings.among:
            case "place" if area:
                there = any(distance(u, area) <= area.radius / 2 for u in self.party.units)
                return [] if there else [Aim(area.x, area.z, "the place")]
            case "place":
                has_seen = Squares(rules, view, self.state).has_seen
                return [start for start in starts if not has_seen(start)] or starts
            case "buildings":
                return self._hittable(buildings)
            case "units":
                return self._hittable([e for e in known if isinstance(e, Entity)])
        seen = [*buildings, *(e for e in known if isinstance(e, Entity))]
        if self.settings.among == "abandoned":
            return self._hittable(seen)
        preferred = rules.all_named(self.settings.targets)
        found = self._hittable([enemy for enemy in seen if enemy.type in preferred])
        if preferred and self.ground.transports and not (found or area):
            # No scout has been over the water to find them.
            return [start for start in starts if not within(buildings, rules.near / 2, start)]
        return found

    def _hittable(self, enemies: Sequence[Enemy]) -> list[Aim]:
        ours, hurts = self.party.types, self._hurts
        types = {t for t in {e.type for e in enemies} if any(hurts(id, t) for id in ours)}
        aims = {e.id: Aim(e.x, e.z, e.type, e.id, e.faction) for e in enemies if e.type in types}
        return [*aims.values()]

    def _hurts(self, attacker: str, victim: str) -> bool:
        kind = self.rules.types[attacker]
        return bool(kind.dps or kind.abilities) and self.rules.can_hit(attacker, victim)

    def _is_a_stronghold(self, aim: Aim) -> bool:
        """Whether its towers would make these units fall back, with the waves bound there."""
        party, least = self.party, self.settings.retreat
        if not least or party.area:
            return False
        waves = self.squads.of_kind("wave", "active")
        alone = waves and not party.choosy  # On the road, behind the others.
        if alone and self.odds.on_the_way(party.units, party.origin, aim, waves) < least * MARGIN:
            return True
        reach = SUPPORT * self.rules.near
        bound = (wave for wave in waves if wave.goal and distance(wave.goal, aim) <= reach)
        army = list({unit.id: unit for unit in self.squads.members(*bound) + party.units}.values())
        return self.odds.of_attack(army, party.origin, aim) < least * MARGIN

    def _able(self, aim: Aim) -> list[Entity]:
        """Those who can get there, if any of them can hit it."""
        rules, party = self.rules, self.party
        if party.area and aim.id is None:
            return party.units
        able = {
            unit.id
            for group in party.groups
            if self.ground.gets_to(group[0], aim, rules.span(group[0].type, aim.what))
            for unit in group
        }
        units = [unit for unit in party.units if unit.id in able]
        return units if any(self._hurts(unit.type, aim.what) for unit in units) else []
