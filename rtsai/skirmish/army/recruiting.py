"""The one recruiter: when a squad is formed, which units it gets, and what is trained for it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import inf

from attrs import Factory, define, frozen

from rtsai.core.geometry import nearest_first, within
from rtsai.core.located import Faults
from rtsai.core.settings import Seconds, setting
from rtsai.skirmish.command.ledger import LEDGER
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.command.squads import Squads
from rtsai.skirmish.economy.wants import WANTS, Want
from rtsai.skirmish.host.rules import UNITS, Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import PLACES, SQUAD, VARIABLES, Clock
from rtsai.skirmish.settings import MOST_ENTRIES, Conditions, conditions, counted, not_blank, timed
from rtsai.skirmish.state import FactionState, Priority, Squad, Task
from rtsai.skirmish.view.places import Place

ANY = "any"
"""In a squad's `units`, any type of soldier."""


@frozen
class Recruitment:
    name: str = setting("What trees, events and `escort` call it.", convert=not_blank)
    units: dict[str, int] = counted(
        "How many of each type or tag; `any` is any soldier. By default, all free soldiers.",
        1,
        factory=dict,
        names="member",
        most=MOST_ENTRIES,
    )
    when: Conditions = conditions("It is formed when these hold, and takes nothing before.")
    until: Conditions = conditions("While these hold, it is dismissed.")
    time_limit: Seconds | None = timed(
        "This long after it is formed, it leaves with what it has.", default=None
    )
    again_after: Seconds | None = timed(
        "Another is formed this long after one sets out.", default=None
    )
    times: int | None = counted(
        "How many are formed in all. By default one, or no limit with `againAfter`.",
        1,
        default=None,
    )
    refill: bool = setting(
        "Whether its losses are replaced. It then starts its tree again when that ends.",
        default=False,
    )
    lend: bool = setting("Whether the defence of the base may borrow its units.", default=False)
    repeat: bool = setting("Whether it starts its tree again when that ends.", default=False)
    prerequisites: bool | None = setting(
        "Whether the buildings that its units need are made too. By default they are in a tree,"
        " and in a plan's `squads` they are left to `build`.",
        default=None,
    )

    @property
    def most(self) -> float:
        """How many such squads may set out in one match."""
        return self.times or (1 if self.again_after is None else inf)

    @property
    def priority(self) -> Priority:
        return Priority.LENDING if self.lend else Priority.DUTY

    def first_place(self) -> Place | None:
        return None

    def problems(self) -> Faults:
        if self.refill and not self.units:
            yield ("refill",), "needs `units`, to know what to replace"


@define
class Departures:
    """By name, how many squads have set out, and when the last did."""

    counts: dict[str, int] = Factory(dict)
    last: dict[str, float] = Factory(dict)

    def forget(self, name: str) -> None:
        self.counts.pop(name, None)
        self.last.pop(name, None)


def count_as_set_out(state: FactionState, squad: Squad, now: float) -> None:
    if not squad.counted:
        departures, squad.counted = state.record(Departures), True
        departures.counts[squad.name] = departures.counts.get(squad.name, 0) + 1
        departures.last[squad.name] = now


def dismiss(state: FactionState, squads: Squads, squad: Squad) -> None:
    """End a squad before its time. It does not use up one of its `times`, so it may come again."""
    if squad.counted and squad.name in (departures := state.record(Departures)).counts:
        departures.counts[squad.name] -= 1
        departures.last.pop(squad.name, None)
    squads.end(squad)


def types_for(name: str, rules: Rules) -> list[str]:
    """The types that can fill an entry of a squad's `units`, the best first."""
    return rules.named(name, *UNITS) or list(rules.soldiers if name == ANY else ())


def unfilled(wanted: Mapping[str, int], have: Counter[str], rules: Rules) -> dict[str, int]:
    """What is still wanted once these types are used up. The narrowest name chooses first."""
    lacking = {}
    for name in sorted(wanted, key=lambda name: len(types_for(name, rules))):
        lack = wanted[name]
        for type in types_for(name, rules):
            used = min(have[type], lack)
            have[type] -= used
            lack -= used
        if lack:
            lacking[name] = lack
    return lacking


class FormSquad(Commander):
    """Forms a squad when one is due, and dismisses it on its `until`."""

    variables = VARIABLES.read()
    settings: Recruitment

    def label(self) -> str:
        return f"FormSquad ({_listed(self.settings.units) or 'all free soldiers'})"

    def act(self) -> bool | None:
        plan, owner, departures = self.settings, self.blueprint.slot, self.state.record(Departures)
        ours, count = self.squads.led_by(owner), departures.counts.get(plan.name, 0)
        if plan.until and not self.variables.unmet(plan.until):
            for squad in ours:
                dismiss(self.state, self.squads, squad)
            return self.succeed("its `until` holds")
        if count >= plan.most:
            return self.succeed("{} of {} have set out", count, plan.most)
        if not all(squad.counted for squad in ours):
            return self.wait("one is being formed")
        due = round(departures.last.get(plan.name, -inf) + (plan.again_after or 0), 6)
        if self.view.now < due:
            return self.fail("the next is due at {}", Clock(due))
        if unmet := self.variables.unmet(plan.when):
            return self.fail("waiting for {}", unmet)
        claimed = {id for claim in self.squads.of_kind("claim") for id in claim.units}
        picked = self.squads.picked.pop(plan.name, [])
        self.squads.release(
            members := [id for id in picked if id in self.view.by_id.keys() - claimed]
        )
        squad = self.squads.form(owner, "plan", plan.name, plan.priority, members, "recruiting")
        squad.roll = squad.units.copy()
        return self.wait("it is formed")


class NotePosts(Commander):
    """At the start, keeps the units that stand at a squad's first place for that squad."""

    places = PLACES.read()
    variables = VARIABLES.read()
    settings: Sequence[Recruitment]

    def act(self) -> bool:
        posted = self.squads.posted
        for plan in self.settings if self.state.last_think is None else ():
            place = plan.first_place()
            if (area := place and self.places.find(place)) and not self.variables.unmet(plan.when):
                there = nearest_first(within(self.view.units, area.radius, area), area)
                for name, count in unfilled(plan.units, Counter(), self.rules).items():
                    types = types_for(name, self.rules)
                    able = [u.id for u in there if u.type in types and u.id not in posted]
                    posted |= dict.fromkeys(able[:count], plan.name)
        return self.succeed("{} stand at a post", len(posted))


class Recruit(Commander):
    """Gives a squad the free units that it lacks, and wants the rest. Passes once it is out."""

    squad = SQUAD.write()
    places = PLACES.read()
    ledger = LEDGER.read()
    wants = WANTS.write()
    settings: Recruitment

    def act(self) -> bool | None:
        squad, plan, now = self.squad, self.settings, self.view.now
        self._call_roll()
        if squad.phase == "ended":
            return self.fail("it has no unit left")
        recruiting, lacking = squad.phase == "recruiting", dict[str, int]()
        if recruiting or (plan.refill and len(squad.roll) < sum(plan.units.values())):
            self._take_free_units()
            lacking = self._lacking()
        wants = self._want(lacking)
        if recruiting:
            late = plan.time_limit is not None and now >= squad.formed_at + plan.time_limit
            if not squad.roll or (lacking and not late):
                lacks = _listed(lacking) or "a free soldier"
                return self.wait("it lacks {}" + "; {}" * len(wants), lacks, *wants)
            count_as_set_out(self.state, squad, now)
            self.squads.set_phase(squad, "active")
        return self.succeed("it is out" + bool(lacking) * ", and lacks {}", _listed(lacking))

    def _call_roll(self) -> None:
        """Take back the units that were lent."""
        squad, squads = self.squad, self.squads
        squad.priority = self.settings.priority
        if len(squad.roll) != len(squad.units):
            others = {id: squads.owner(id) for id in squad.roll if id in self.view.by_id}
            squad.roll = [id for id, o in others.items() if o in (None, squad) or o.kind != "plan"]
            squads.claim(squad, squad.roll)
        if squad.roll or squad.phase == "recruiting":
            return
        if self.settings.refill:
            squad.formed_at, squad.task, squad.goal, squad.progress = (
                self.view.now,
                Task(),
                None,
                {},
            )
            squads.set_phase(squad, "recruiting")
        else:
            squads.end(squad)

    def _take_free_units(self) -> None:
        """Those nearest to its first place go first."""
        squad, plan, posted = self.squad, self.settings, self.squads.posted
        free = self.squads.free(self.view.units, Priority.GATHERING)
        area = (place := plan.first_place()) and self.places.find(place)
        free = [unit for unit in free if posted.get(unit.id, plan.name) == plan.name]
        free = nearest_first(free, area or self.view.base)
        if not (plan.units or squad.roll):
            self._enrol([unit for unit in free if unit.type in self.rules.soldiers])
        for name, lack in self._lacking().items():
            types, roll = types_for(name, self.rules), set(squad.roll)
            self._enrol([u for u in free if u.type in types and u.id not in roll][:lack])

    def _enrol(self, units: list[Entity]) -> None:
        if recruits := sorted(ids(units)):
            self.squads.claim(self.squad, recruits)
            self.squad.roll = self.squad.roll + recruits
            self.squad.task.heading = None  # So that they are sent after the others.

    def _lacking(self) -> dict[str, int]:
        have = Counter(self.view.by_id[id].type for id in self.squad.roll)
        return unfilled(self.settings.units, have, self.rules)

    def _want(self, lacking: dict[str, int]) -> list[Want]:
        """What is in training goes to the squads that come first."""
        wants, prerequisites = [], self.settings.prerequisites is not False
        for name, count in unfilled(lacking, self.squads.in_training, self.rules).items():
            if kinds := [self.rules.types[id] for id in types_for(name, self.rules)]:
                kind = self.ledger.best_of(kinds)
                wants.append(Want(kind, count=count, extra=True, prerequisites=prerequisites))
        self.wants.extend(wants)
        return wants


def _listed(units: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in units.items())
