"""The signs of a faction that gets no further: `stuck` and `unfinished`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf

from attrs import define

from rtsai.core.geometry import point
from rtsai.core.scalars import clock
from rtsai.lab.report.symptoms.scene import Outlook
from rtsai.lab.report.symptoms.signs import Sign
from rtsai.skirmish.host.services import Entity

RECOVERY_SECONDS = 120
"""How long a faction that is left in peace may go without a step towards making good a loss."""
FEW = {"worker": 6, "soldier": 3}
"""With fewer than this left, and half at most of what it had, it has a loss to make good."""
STANDSTILL_SECONDS = 240
CLEAR_ODDS = 1.6
WON_ODDS = 4
FINISH_SECONDS = 180
SEARCH_SECONDS = 120
"""Added to that if fog hides what is left of the enemy."""


@define
class _Effort:
    """How far a faction has got with making good one loss."""

    since: float
    short: float = inf
    """The least that it has lacked of the price."""
    workers: int = 0
    buildings: int = 0


class NoRecovery(Sign):
    """It has lost something that it needs, has the means to replace it, and does not."""

    kind, every, combat = "stuck", 5, False

    def __init__(self) -> None:
        super().__init__()
        self._had: set[str] = set()
        self._most = Counter[str]()
        self._efforts: dict[str, _Effort] = {}

    def look(self, side: Outlook) -> None:
        owned = side.view.owned()
        self._had.update(owned)
        earlier, self._efforts = self._efforts, {}
        for what, types in self._losses(side, owned):
            if (short := self._shortfall(side, types)) is None or _is_raided(side):
                continue
            effort = self._efforts[what] = earlier.get(what) or _Effort(side.at)
            grown = (
                len(side.workers) > effort.workers or len(side.view.buildings) > effort.buildings
            )
            if grown or short < effort.short:
                effort.since, effort.short = side.at, short
                effort.workers, effort.buildings = len(side.workers), len(side.view.buildings)
            elif (waited := side.at - effort.since) >= RECOVERY_SECONDS:
                title = f"Stuck for {clock(waited)} {what}, though it had the means to recover"
                self.tell(title, effort.since, side.at, side.workers, types)

    def _losses(self, side: Outlook, owned: Counter[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each in words, with the types of which any would make it good."""
        rules, had = side.rules, sorted(self._had)
        for role, ids in (("worker", rules.workers), ("soldier", rules.fighters)):
            count = sum(owned[id] for id in ids)
            self._most[role] = most = max(self._most[role], count)
            if most and count < FEW[role] and 2 * count <= most:
                yield f"with {count} of its {most} {role}s", tuple(id for id in had if id in ids)
        accepted = {item for id in owned for item in rules.types[id].accepts}
        if not accepted and (sites := tuple(id for id in had if rules.types[id].accepts)):
            yield "without a drop site", sites
        for id in had:
            if rules.types[id].role == "research" and not owned[id]:
                yield f"without the {id} that it had begun", (id,)

    def _shortfall(self, side: Outlook, types: Sequence[str]) -> float | None:
        """What it lacks of the cheapest way to one of these. None if it has none, or is on one."""
        rules, view, lacks = side.rules, side.view, []
        stock, supply = view.stock(), view.supply
        for id in types:
            way, needed = rules.missing(id, view.done, side.faction.race), rules.types[id].supply
            if way is None or not view.allows(id):
                continue
            if supply and needed and supply.used + needed > supply.capacity:
                houses = (kind.id for kind in rules.houses(None))
                built = (h for h in houses if rules.missing(h, view.done, side.faction.race) == [])
                if supply.used + needed > supply.cap or not (house := next(built, None)):
                    continue
                way = [*way, house]
            if any(view.owned()[step] > view.done[step] for step in [*way, id]):
                return None
            cost = sum((Counter(rules.types[step].cost) for step in [*way, id]), Counter[str]())
            lack = {item: n - stock.get(item, 0) for item, n in cost.items()}
            if all(_can_gather(side, item, n) for item, n in lack.items() if n > 0):
                lacks.append(sum(n for n in lack.values() if n > 0))
        return min(lacks, default=None)


def _can_gather(side: Outlook, item: str, amount: float) -> bool:
    able = [unit for unit in side.workers if item in side.rules.types[unit.type].gathers]
    return bool(able) and sum(node.amount for node in side.open_nodes(able[0], item)) >= 2 * amount


def _is_raided(side: Outlook) -> bool:
    base = side.view.base
    return side.at - side.last_raid <= NoRecovery.every or not side.is_safe(base, base)


class AbandonedSite(Sign):
    """A site stands unfinished, though a builder could get to it in safety."""

    kind, every, combat = "stuck", 5, False

    def __init__(self) -> None:
        super().__init__()
        self._sites: dict[int, tuple[float, float]] = {}

    def look(self, side: Outlook) -> None:
        earlier, self._sites = self._sites, {}
        for site in (thing for thing in side.own if thing.progress < 1):
            progress, since = earlier.get(site.id, (None, side.at))
            if progress != site.progress or not self._has_a_builder(side, site):
                since = side.at
            self._sites[site.id] = site.progress, since
            if side.at - since >= RECOVERY_SECONDS:
                title = f"Its {site.type} stood unfinished for {clock(side.at - since)}"
                self.tell(title, since, side.at, [site], place=point(site))

    def _has_a_builder(self, side: Outlook, site: Entity) -> bool:
        builders = (u for u in side.workers if site.type in side.rules.types[u.type].makes)
        builder = next(builders, None)
        return bool(
            builder and side.is_safe(builder, site) and side.ground.walk(builder, site) is not None
        )


class _NoAttack(Sign):
    every = 5
    since: float | None = None

    def _has_lasted(self, side: Outlook, holds: object, seconds: float) -> bool:
        self.since = (side.at if self.since is None else self.since) if holds else None
        return self.since is not None and side.at - self.since >= seconds


class Standstill(_NoAttack):
    """It has stopped growing and its team would clearly win, yet nobody fights."""

    kind = "stuck"
    size = 0

    def look(self, side: Outlook) -> None:
        grown, self.size = len(side.own) != self.size, len(side.own)
        if side.at - side.last_blow <= self.every or grown:
            self.since = None
        elif self._has_lasted(side, self._would_win(side), STANDSTILL_SECONDS):
            since = self.since or 0
            title = f"Stood for {clock(side.at - since)} with an army that would have won"
            self.tell(title, since, side.at, side.fighters)

    def _would_win(self, side: Outlook) -> bool:
        scene, rules = side.scene, side.rules
        if len(side.fighters) < FEW["soldier"] or _is_all_but_won(side):
            return False
        ours = [
            e for e in scene.things.values() if e.faction in side.team and e.type in rules.fighters
        ]
        teams = {faction.id: faction.team for faction in scene.factions}
        for team in sorted(set(teams.values()) - {side.faction.team}):
            theirs = [foe for foe in side.foes if teams.get(foe.faction) == team]
            bases = [foe for foe in theirs if foe.type in rules.buildings]
            army = [foe for foe in theirs if foe.type not in rules.workers]
            wins = side.odds(ours, army) >= CLEAR_ODDS and side.odds(ours, theirs) > 1
            if wins and side.can_attack(side.fighters, bases):
                return True
        return False


class Unfinished(_NoAttack):
    """Its enemies can make no army, or have no unit left, and nobody goes for what remains."""

    kind = "unfinished"
    searched = False
    """Whether it has had to search in this spell. Finding the enemy does not take that back."""

    def look(self, side: Outlook) -> None:
        if side.at - side.last_blow <= self.every:
            self.since = None
            return
        won = _is_all_but_won(side)
        self.searched = won and (not side.view.enemies or (self.searched and bool(self.since)))
        if self._has_lasted(side, won, FINISH_SECONDS + SEARCH_SECONDS * self.searched):
            since = self.since or 0
            title = f"It had all but won, and left the enemy alone for {clock(side.at - since)}"
            self.tell(title, since, side.at, side.fighters, place=point(side.foes[0]))


def _is_all_but_won(side: Outlook) -> bool:
    types, seats = side.rules.types, {faction.id for faction in side.scene.factions}
    foes = [foe for foe in side.foes if foe.faction in seats]
    trains = any(types[foe.type].makes for foe in foes if foe.type in side.rules.buildings)
    if len(side.fighters) < 2 or (trains and any(foe.type in side.rules.units for foe in foes)):
        return False
    return side.odds(side.fighters, foes) >= WON_ODDS and side.can_attack(side.fighters, foes)
