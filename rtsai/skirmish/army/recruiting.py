"""Forming a plan's squads, and finding them their units."""

from collections import Counter
from collections.abc import Iterable, Mapping

from rtsai.core.geometry import nearest_first, within
from rtsai.core.nodes import Sequence
from rtsai.core.scalars import clock
from rtsai.skirmish.army.squad_trees import SquadLeaf
from rtsai.skirmish.army.squads import ids
from rtsai.skirmish.host.rules import UNITS, Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import PLACES, RECRUITMENT, ROSTER, RULES, SQUADS, STATE, VARIABLES, VIEW
from rtsai.skirmish.leaves import Clock, PlanLeaf, guarded
from rtsai.skirmish.plan.squads import ANY, SquadPlan
from rtsai.skirmish.squad_state import Errand, Priority, Squad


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


def priority_of(plan: SquadPlan) -> Priority:
    return Priority.LENDING if plan.lend else Priority.DUTY


class SquadGate(Sequence):
    def __init__(self, plan: SquadPlan) -> None:
        steps = [SquadDue(plan), *guarded(plan.when), FormSquad(plan)]
        super().__init__(f"SquadGate {plan.name}", steps)


class SquadDue(PlanLeaf):
    """Passes when another squad of this name may be formed. It dismisses them on `until`."""

    view = VIEW.read()
    variables = VARIABLES.read()
    state = STATE.write()
    squads = SQUADS.write()
    recruitment = RECRUITMENT.read()

    def __init__(self, plan: SquadPlan) -> None:
        times = f"{plan.times} in all" if plan.times else ""
        again = "" if plan.again_after is None else f"again after {clock(plan.again_after)}"
        super().__init__(", ".join(filter(None, [times, again])))
        self.plan, self.most = plan, plan.most

    def act(self) -> bool:
        plan = self.plan
        if plan.until and not self.variables.unmet(plan.until):
            for squad in self.squads.of_kind("plan"):
                if squad.name == plan.name:
                    self.squads.end(squad)
            return self.fail("its `until` holds")
        left = self.state.set_out.get(plan.name)
        if left and left.count >= self.most:
            return self.fail("{} of {} have set out", left.count, self.most)
        if plan.name in self.recruitment.forming:
            return self.fail("one is being formed")
        if left and self.view.now < (due := round(left.last + (plan.again_after or 0), 6)):
            return self.fail("the next is due at {}", Clock(due))
        return self.succeed("one is due")


class FormSquad(PlanLeaf):
    """Forms a squad, with the units that the game has picked for it, if any."""

    view = VIEW.read()
    state = STATE.write()
    squads = SQUADS.write()

    def __init__(self, plan: SquadPlan) -> None:
        super().__init__(_listed(plan.units) or "all free soldiers")
        self.plan = plan

    def act(self) -> bool:
        plan, squads, members = self.plan, self.squads, list[int]()
        if given := self.state.games_squads.get(plan.name):
            owners = {id: squads.owner(id) for id in given.members if id in self.view.by_id}
            members = [id for id, owner in owners.items() if not owner or owner.kind != "claim"]
            given.members = []
            squads.release(members)
            for other in squads.of_kind("plan"):
                other.duty.roll = [id for id in other.duty.roll if id not in members]
        squad = squads.form("plan", plan.name, priority_of(plan), members, "recruiting")
        squad.duty.roll, squad.duty.formed_at = members, self.view.now
        return self.succeed("it is formed")


class Recruit(PlanLeaf):
    """Takes back lent units, gives each squad the free units that it lacks, and notes the rest."""

    rules = RULES.read()
    view = VIEW.read()
    places = PLACES.read()
    roster = ROSTER.write()
    squads = SQUADS.write()
    recruitment = RECRUITMENT.write()

    def act(self) -> bool:
        plans, squads, roster = self.recruitment.plans, self.squads, self.roster
        ours = squads.of_kind("plan")
        for squad in ours:
            self._call_roll(squad, plans[squad.name])
        short = [squad for squad in ours if _wants_more(squad, plans[squad.name])]
        free = squads.free(self.view.units, Priority.GATHERING) if short else []
        before = len(free)
        # No squad takes a unit that stands at the first place of another which needs it.
        for on_the_spot in (True, False):
            for squad in short if free else ():
                free = self._take(squad, plans[squad.name], free, on_the_spot)
        for squad in short:
            self.recruitment.lacking[squad] = self._lacking(squad, plans[squad.name])
        if posted := set(ids(squads.held_by(roster.workers, set(ours)))):
            roster.workers = [unit for unit in roster.workers if unit.id not in posted]
        if len(free) < before:
            return self.succeed("{} taken", before - len(free))
        return self.fail("no free unit is of use" if short else "no squad needs a unit")

    def _call_roll(self, squad: Squad, plan: SquadPlan) -> None:
        duty, squads = squad.duty, self.squads
        squad.priority = priority_of(plan)
        if len(duty.roll) != len(squad.units):
            duty.roll = [id for id in duty.roll if id in self.view.by_id]
            squads.claim(squad, duty.roll)
        if not duty.roll and squad.phase == "active":
            if plan.refill:
                duty.forget()
                duty.formed_at, squad.errand, squad.goal = self.view.now, Errand(), None
                squads.set_phase(squad, "recruiting")
            else:
                squads.end(squad)

    def _take(
        self, squad: Squad, plan: SquadPlan, free: list[Entity], on_the_spot: bool
    ) -> list[Entity]:
        """Enrol some of the free units, the nearest first, and return the others."""
        place = plan.first_place()
        area = place and self.places.find(place)
        if on_the_spot and not (area and plan.units):
            return free
        able = within(free, area.radius, area) if on_the_spot and area else free
        able = nearest_first(able, area or self.view.base)
        if not plan.units:
            self._enrol(squad, [unit for unit in able if unit.type in self.rules.soldiers])
        for name, lack in self._lacking(squad, plan).items():
            types, roll = types_for(name, self.rules), set(squad.duty.roll)
            self._enrol(squad, [u for u in able if u.type in types and u.id not in roll][:lack])
        return [unit for unit in free if self.squads.owner(unit.id) is not squad]

    def _enrol(self, squad: Squad, units: Iterable[Entity]) -> None:
        if recruits := sorted(ids(units)):
            self.squads.claim(squad, recruits)
            squad.duty.roll = squad.duty.roll + recruits
            squad.errand.heading = None  # So that they are sent after the others.

    def _lacking(self, squad: Squad, plan: SquadPlan) -> dict[str, int]:
        by_id = self.view.by_id
        return unfilled(plan.units, Counter(by_id[id].type for id in squad.duty.roll), self.rules)


class SetOut(SquadLeaf):
    """Waits while a squad is recruiting. It leaves when it is full, or when its time is up."""

    recruitment = RECRUITMENT.read()

    def __init__(self, plan: SquadPlan) -> None:
        limit = plan.time_limit
        super().__init__("" if limit is None else f"within {limit:g} s")
        self.time_limit = limit

    def act(self) -> bool | None:
        squad, lacking = self.squad, self.recruitment.lacking.get(self.squad)
        if squad.phase == "recruiting":
            duty, now = squad.duty, self.view.now
            late = self.time_limit is not None and now >= duty.formed_at + self.time_limit
            if not duty.roll or (lacking and not late):
                return self.wait("it lacks {}", _listed(lacking or {}) or "a free soldier")
            self.state.count_as_set_out(squad, now)
            self.squads.set_phase(squad, "active")
        if lacking:
            return self.succeed("it is out, and lacks {}", _listed(lacking))
        return self.succeed("it is out")


def _wants_more(squad: Squad, plan: SquadPlan) -> bool:
    if squad.phase == "recruiting":
        return bool(plan.units) or not squad.duty.roll
    return plan.refill and len(squad.duty.roll) < sum(plan.units.values())


def _listed(units: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in units.items())
