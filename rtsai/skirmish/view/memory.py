"""The start of a think: what has become of earlier orders, of its units and of the enemy."""

from rtsai.core.conditions import Condition
from rtsai.core.geometry import distance, point, within
from rtsai.core.nodes import Leaf
from rtsai.skirmish.army.roster import Roster
from rtsai.skirmish.economy.harvest import Harvest
from rtsai.skirmish.host.services import Entity, Point
from rtsai.skirmish.keys import HARVEST, ORDERS, ROSTER, RULES, STATE, VARIABLES, VIEW
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.state import Duty, Sighting

UNIT_MEMORY_SECONDS = 150
"""How long an enemy unit that has gone out of sight is still counted."""


class PlanLeaf(Leaf):
    """A leaf that follows one plan, and is named after its class unless it says otherwise."""

    def __init__(self, plan: Plan, detail: str = "") -> None:
        super().__init__(f"{type(self).__name__} {detail}".strip())
        self.plan = plan


class When(Leaf):
    """Passes while all of some conditions hold."""

    variables = VARIABLES.read()

    def __init__(self, conditions: tuple[Condition, ...]) -> None:
        super().__init__(f"When {' and '.join(map(str, conditions))}")
        self.conditions = conditions

    def act(self) -> bool:
        if unmet := self.variables.unmet(self.conditions):
            return self.fail("waiting for {}", unmet)
        return self.succeed("it holds")


def guarded(conditions: tuple[Condition, ...]) -> list[Leaf]:
    """The guard for a sequence, if it needs one."""
    return [When(conditions)] if conditions else []


class RememberEnemies(PlanLeaf):
    """Keeps what fog has hidden: a building until it is seen to be gone, a unit for a while."""

    rules = RULES.read()
    view = VIEW.write()
    state = STATE.write()

    def act(self) -> bool:
        view, state = self.view, self.state
        if not view.has_fog:
            return self.succeed("nothing is hidden in this game")
        visible = {enemy.id for enemy in view.enemies}
        rivals = {rival.id for rival in view.rivals}
        hidden = [s for s in state.sightings if s.id not in visible and s.faction in rivals]
        gone = self._gone(hidden)
        buildings, now = self.rules.buildings, view.now
        view.remembered = [
            s
            for s in hidden
            if s.id not in gone and (s.type in buildings or now - s.at < UNIT_MEMORY_SECONDS)
        ]
        state.sightings = view.remembered + [
            Sighting(e.id, e.type, e.faction, e.x, e.z, e.health, now) for e in view.enemies
        ]
        return self.succeed("{} in sight, {} remembered", len(visible), len(view.remembered))

    def _gone(self, hidden: list[Sighting]) -> set[int]:
        """Those who would be in sight if they were still there."""
        looks = [(s.id, place) for s in hidden for place in self._whereabouts(s)]
        seen = self.view.in_sight([place for _, place in looks])
        return {id for id, _ in looks} - {
            id for (id, _), visible in zip(looks, seen, strict=True) if not visible
        }

    def _whereabouts(self, last: Sighting) -> list[Point]:
        """Where it may be. A hurt unit that vanishes has died, more often than walked away."""
        kind, view = self.rules.types[last.type], self.view
        if kind.role != "building" and last.at != self.state.last_think:
            return []
        if kind.role == "building" or last.health < 1:
            return [point(last)]
        step = kind.speed * (view.now - last.at) + self.rules.catalogue.cell
        return [view.on_map(last.x + i, last.z + j) for i in (-step, step) for j in (-step, step)]


class SortUnits(PlanLeaf):
    """Sorts the units into workers and soldiers, and frees those whose duty has ended."""

    rules = RULES.read()
    view = VIEW.read()
    orders = ORDERS.read()
    state = STATE.write()
    roster = ROSTER.write()
    harvest = HARVEST.write()

    def act(self) -> bool:
        plan, rules, view, state = self.plan, self.rules, self.view, self.state
        if state.assembly and not state.assembly.wanted:
            state.assembly = None
        elif state.assembly:
            state.assembly.wanted = False
        before = state.duties
        state.duties = duties = {
            unit.id: duty
            for unit in view.units
            if unit.id in before and (duty := self._duty_now(unit, before[unit.id]))
        }
        state.prune_squads()
        claims = state.scouting.claims
        state.scouting.claims = {a: id for a, id in claims.items() if duties.get(id) == "scout"}
        self.roster = roster = Roster(plan, rules, view, state, self.orders)
        self.harvest = Harvest(plan, rules, view, state, roster)
        return self.succeed("{} working, {} under arms", len(roster.workers), len(roster.soldiers))

    def _duty_now(self, unit: Entity, duty: Duty) -> Duty | None:
        idle, view, state = unit.order == "idle", self.view, self.state
        match duty:
            case "wave":
                ended = idle and not self.plan.retarget
            case "defence":
                ended = view.now >= state.alarm_until
            case "militia":
                reach = self.plan.guard.militia if self.plan.guard else 0
                foes = within(view.enemies, reach, unit)
                ended = not foes or not view.at_home(unit, self.rules.near + reach)
            case "scout":
                ended = not self.plan.scout
            case "retreat":
                ended = (
                    idle or distance(unit, view.forward(self.plan.rally or 0)) <= self.rules.near
                )
            case "assemble":
                ended = state.assembly is None
            case "standby":
                ended = idle
        if not ended:
            return duty
        return None if idle else "standby"
