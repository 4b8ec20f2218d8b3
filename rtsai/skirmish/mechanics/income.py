"""Buildings that earn by themselves, some of which stand on a node."""

from itertools import islice
from math import inf

from attrs import define, frozen

from rtsai.core.geometry import distance, nearest_first, point
from rtsai.core.settings import Seconds, Share, setting
from rtsai.skirmish.economy.wants import Asking, Want
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Point, ResourceNode
from rtsai.skirmish.nodes import DANGER, GROUND

SHUNNED_SECONDS = 60
"""How long a node is left alone after no site could be found on it."""


class ClaimIncome(Asking):
    """Wants buildings with `income` that soon pay for themselves, or whose item holds up a want."""

    danger = DANGER.read()
    ground = GROUND.read()

    @frozen
    class Settings:
        payback: Seconds = setting("How soon that is.", default=180.0, minimum=0)
        reach: Share = setting(
            "How far towards the enemy it takes nodes.", default=0.55, minimum=0, maximum=1
        )

    settings: Settings

    @define
    class Memory:
        saving_since: float | None = None
        rest_until: float = 0.0
        """After it has saved up, the other wants have as long again."""

    def act(self) -> bool | None:
        self._learn()
        earners = [kind for kind in self.rules.earners if self._is_wanted(kind)]
        for kind in sorted(earners, key=self._payback):
            places = self._places(kind)
            for key, spots in places:
                want = Want(kind, "income", key=key, spots=spots, prerequisites=True)
                want.patience = inf if self.view.now < self.memory.rest_until else 0
                self.ask(want, "more {}", " and ".join(kind.income))
            if places:
                return None
        return self.fail("no node is free and safe") if earners else self.succeed("none is needed")

    def _learn(self) -> None:
        """From how long it has saved up, the nodes that had no site, and the buildings lost."""
        view, state, types = self.view, self.state, self.rules.types
        projects, memory = [p for p in self.books.projects if p.purpose == "income"], self.memory
        since = [p.short_since for p in projects if p.short_since is not None and not p.placement]
        if memory.saving_since is not None and not since:
            memory.rest_until = 2 * view.now - max(memory.saving_since, memory.rest_until)
        memory.saving_since = min(since, default=None)
        for project in projects:
            if project.failed_searches:
                state.pauses[f"income {project.key}"] = view.now + SHUNNED_SECONDS
        for hit in (hit for hit in state.hits if types[hit.type].stands_on):
            if hit.faction == view.faction.id and all(b.id != hit.target for b in view.buildings):
                state.note_setback("site", hit, self.rules.near / 4, view.now, times=2)

    def _is_wanted(self, kind: EntityType) -> bool:
        barrier = self.ledger.barrier(kind)
        if barrier and not barrier.missing:
            return False
        holds_up = self.books.short.intersection(kind.income)
        if self._payback(kind) <= self.settings.payback:
            return bool(holds_up or (kind.stands_on and not barrier))
        if not kind.stands_on:  # It could be built without end, so it must earn something else.
            holds_up -= kind.cost.keys()
        return bool(holds_up) and self.ledger.owned[kind.id] <= self.view.done[kind.id]

    def _payback(self, kind: EntityType) -> float:
        costs = (each for each in kind.cost.items() if each[1])
        return max((n / kind.income[i] if kind.income.get(i) else inf for i, n in costs), default=0)

    def _places(self, kind: EntityType) -> list[tuple[str, list[Point]]]:
        """The key and the spot of each want. Half of the builders are left for other buildings."""
        if not kind.stands_on:
            return [(kind.id, [])] * (f"income {kind.id}" not in self.state.pauses)
        view, makers = self.view, self.rules.makers[kind.id]
        others = (p for p in self.books.projects if p.purpose != "income" and not p.placement)
        waiting = any(p.short_since is None and not p.failed_searches for p in others)
        builders = sum(builder.type in makers for builder in view.units + view.yards)
        most = max(builders // 2, not (waiting and self.ledger.owned[kind.id]))
        most -= sum(site.type == kind.id for site in view.sites)
        ordered = {p.key for p in self.books.projects if p.purpose == "income" and p.placement}
        free = (n for n in view.nodes if n.item == kind.stands_on and str(n.id) not in ordered)
        held = (node for node in nearest_first(free, view.base) if self._can_hold(node, kind))
        return [(str(n.id), [point(n)]) for n in islice(held, max(most - len(ordered), 0))]

    def _can_hold(self, node: ResourceNode, kind: EntityType) -> bool:
        view, state, chart = self.view, self.state, self.ground.chart
        home = distance(node, view.base)
        away = min((distance(node, Point(*rival.start)) for rival in view.rivals), default=inf)
        return (
            home <= self.settings.reach * (home + away)
            and f"income {node.id}" not in state.pauses
            and not (state.avoids("site", node) or view.left_to_an_ally(node))
            and (chart is None or chart.joins("ground", view.base, node, node.size))
            and not self.danger.at(node, kind.id)
        )
