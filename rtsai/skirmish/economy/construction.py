"""Seeing that buildings get finished, and repaired."""

from attrs import frozen

from rtsai.core.geometry import nearest, nearest_first
from rtsai.core.settings import Share, setting
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.economy.grants import RETRY_SECONDS
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import DANGER, VARIABLES

LONG_JOB = 4
"""A building gets a builder for each so many times that a worker's training fits in its time."""
HANDS_A_BUILDER = 5


def crew_for(rules: Rules, type: str, hands: float) -> int:
    each = LONG_JOB * min((rules.types[id].seconds for id in rules.workers), default=0)
    return max(round(min(each and rules.types[type].seconds / each, hands / HANDS_A_BUILDER)), 1)


class ManSites(Commander):
    """Sends workers to a site that has lost its builder, or has fewer than the plan asks."""

    internal = True
    danger = DANGER.read()

    def act(self) -> bool:
        view, pauses = self.view, self.state.pauses
        if not view.sites:
            return self.fail("no site is open")
        crews = [unit.target for unit in view.units + view.yards if unit.order == "build"]
        sent = 0
        for site in sorted(view.sites, key=lambda site: crews.count(site.id)):
            lacking = self._crew_size(site.type) - crews.count(site.id)
            paused = f"site {site.id}" in pauses
            if lacking > 0 and not paused and (crew := self._crew(site, lacking)):
                self.orders.assist(crew, site)
                pauses[f"site {site.id}"] = view.now + RETRY_SECONDS
                sent += len(crew)
        return self.succeed("{} sent to build", sent) if sent else self.fail("nobody to send")

    def _crew_size(self, type: str) -> int:
        builders: dict[str, int] = self.settings.builders
        types = self.rules.types
        if types[type].accepts and not any(types[b.type].accepts for b in self.view.finished):
            return len(self.roster.workers)  # They have nothing else to do.
        by_tag = (n for name, n in builders.items() if type in self.rules.named(name))
        usual = crew_for(self.rules, type, len(self.roster.hands())) if self.settings.crews else 1
        return builders.get(type) or max(by_tag, default=usual)

    def _crew(self, site: Entity, size: int) -> list[Entity]:
        size = max(min(size, self.roster.builders_to_spare()), 0)
        crew = nearest_first(self.roster.builders_for(site.type), site)[:size]
        return [
            u for u in crew if not (self.settings.wary and self.danger.blocker(u, site, u.type))
        ]


class Repair(Commander):
    """Sends a worker to the worst damaged building that has none, once the fighting is over."""

    variables = VARIABLES.read()

    @frozen
    class Settings:
        below: Share = setting(
            "The health below which it repairs.", default=0.7, minimum=0, maximum=1
        )

    settings: Settings

    def act(self) -> bool:
        view, state, roster = self.view, self.state, self.roster
        tended = {unit.target for unit in view.units if unit.order == "repair"}
        hurt = (b for b in view.finished if b.health < self.settings.below)
        damaged = [b for b in hurt if b.id not in tended and f"site {b.id}" not in state.pauses]
        if not damaged:
            return self.fail("nothing needs a repair")
        if self.variables("alarm"):
            return self.fail("not while the base is under attack")
        worst = min(damaged, key=lambda building: building.health)
        able = (unit for unit in roster.free(roster.hands()) if self.rules.types[unit.type].repairs)
        if roster.builders_to_spare() < 1 or not (worker := nearest(able, worst)):
            return self.fail("{}: no worker is free to repair it", worst.type)
        self.orders.repair([worker], worst)
        state.pauses[f"site {worst.id}"] = view.now + RETRY_SECONDS
        return self.succeed("repairing {} at {:.0%}", worst.type, worst.health)
