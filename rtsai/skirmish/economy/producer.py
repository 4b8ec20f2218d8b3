"""The one producer. It grants the wants in order, each through a small tree of its own."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from math import inf

from attrs import frozen
from py_trees.behaviour import Behaviour

from rtsai.core.nodes import SUCCESS, Sequence
from rtsai.core.settings import setting
from rtsai.core.tree import TREE
from rtsai.skirmish.command.ledger import LEDGER
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.command.squads import SQUADS
from rtsai.skirmish.economy.build_order import count_as_built
from rtsai.skirmish.economy.construction import ManSites
from rtsai.skirmish.economy.demand import note_demand
from rtsai.skirmish.economy.grants import GRANT, Afford, Allowed, Grant, Research
from rtsai.skirmish.economy.placing import FindBuilder, FindSite, PlaceSite
from rtsai.skirmish.economy.prices import Takings
from rtsai.skirmish.economy.timeline import TIMELINE, Timeline
from rtsai.skirmish.economy.training import Train
from rtsai.skirmish.economy.wants import WANTS, Books, Placement, Purpose, Want
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import UNITS, Rules
from rtsai.skirmish.nodes import EVENTS, STATE, Blueprint, PlanBranch, PlanLeaf, Variable
from rtsai.skirmish.settings import counted
from rtsai.skirmish.view.memory import Intel

WALK_SECONDS = 120
"""How long a builder may take to start on its site."""
OVERDUE_SECONDS = 60
"""A build step that has been short of stock this long goes ahead of workers, farms and the like."""
AVERAGE_SECONDS = 30
"""The time over which income is averaged."""
MOST_USED_UP = 2
"""How many are kept ready of a unit that is used up by what it makes."""
LAST_HANDS = 4
"""With fewer workers than this after losses, workers are paid for first."""
FEW_HANDS = 8
"""With fewer than this, an army that is left in peace holds up workers only for a while."""
AT_HAND = 3
"""So many trees of each kind are built beforehand, and more when they are needed."""

FOR_UNITS = Allowed, Train
FOR_RESEARCH = Allowed, Afford, Research
FOR_BUILDINGS = Allowed, Afford, FindBuilder, FindSite, PlaceSite
TREES: dict[tuple[type[PlanLeaf], ...], str] = {
    FOR_UNITS: "Each unit",
    FOR_RESEARCH: "Each technology",
    FOR_BUILDINGS: "Each building",
}


def steps_for(kind: EntityType, rules: Rules) -> tuple[type[PlanLeaf], ...]:
    if kind.role in UNITS:
        return FOR_UNITS
    return FOR_RESEARCH if rules.is_queued(kind.id) else FOR_BUILDINGS


class ConfirmSites(Commander):
    """Looks for the site of each order to build, since the host may have dropped it in silence."""

    internal = True
    ledger = LEDGER.write()
    events = EVENTS.write()

    def act(self) -> bool:
        books, view, awaited = self.state.record(Books), self.view, 0
        books.projects = [p for p in books.projects if p.wanted or p.placement]
        books.free_at = {id: time for id, time in books.free_at.items() if time > view.now}
        for project in tuple(books.projects):
            project.wanted = False
            if not (at := project.placement):
                continue
            if view.shows(project.type, at):
                books.projects.remove(project)
                count_as_built(self.state, project)
                details = {"type": project.type, "reason": project.purpose, "step": project.step}
                waited = at.at - project.since
                self.events.tell("rts.ai.build", **details, waited=waited, x=at.x, z=at.z)
            elif self._is_coming(at):
                self.ledger.expect(self.rules.types[project.type])
                awaited += 1
            else:
                self.state.note_setback("site", at, self.rules.catalogue.cell, view.now)
                project.placement = None
        return self.succeed("{} awaited", awaited)

    def _is_coming(self, placement: Placement) -> bool:
        yard = next((b for b in self.view.yards if b.id == placement.builder), None)
        builder = yard or self.view.by_id.get(placement.builder)
        if builder is None or builder.order != "build":
            return False
        if yard or self.view.now - placement.at <= WALK_SECONDS:
            return True
        self.orders.move([builder], builder, standby=True)  # Or it and the next might both build.
        return False


class MeasureIncome(PlanLeaf):
    """Measures what has come in since the last think."""

    internal = True
    ledger = LEDGER.read()
    timeline = TIMELINE.give()
    offers = (
        Variable(
            "income.ITEM",
            "What it has gained in a minute, lately.",
            lambda board, item: 60 * STATE(board).record(Books).income.get(item, 0),
        ),
    )

    def act(self) -> bool:
        books, stock, now = self.state.record(Books), self.ledger.stock, self.view.now
        if (seconds := now - (self.state.last_think or 0)) > 0:
            span = max(min(AVERAGE_SECONDS, now), seconds)
            gathered = [unit.item for unit in self.view.units if unit.order == "gather"]
            for item in sorted(stock.keys() & books.left.keys()):
                before, gain = books.income.get(item, 0), stock[item] - books.left[item]
                after = before + (gain - before * seconds) / span
                if (staff := gathered.count(item)) or item in books.takings:
                    gain -= seconds * self._earned(item)
                    books.takings.setdefault(item, Takings()).add(gain, seconds, staff)
                books.income[item] = round(max(after, 0), 6)
        books.left = stock  # The ledger goes on taking from it what is spent.
        self.timeline, items = Timeline(stock, books.income), self.rules.items
        figures = (part for item in items for part in (60 * books.income.get(item, 0), item))
        return self.succeed(", ".join(["{:.0f} {}"] * len(items)) + " a minute", *figures)

    def _earned(self, item: str) -> float:
        """In a second, with nobody gathering."""
        rules, view = self.rules, self.view
        return rules.income(view.done, item, view.edge.ours) if rules.earners else 0


class Produce(PlanBranch):
    """Grants the wants before it. A later want spends only what does not delay an earlier one.

    A tree that does not place it gets one at its end.
    """

    for_the_faction = True
    ledger = LEDGER.write()
    wants = WANTS.write()
    timeline = TIMELINE.write()
    squads = SQUADS.read()
    grant = GRANT.give()
    tree = TREE.write()

    @frozen
    class Settings:
        batch: int = setting(
            "The most units to train in one order.", default=1, minimum=1, maximum=100
        )
        queued: int = setting(
            "The most orders in a queue. Fewer tie up less stock, and need quicker thinks.",
            default=2,
            minimum=1,
            maximum=100,
        )
        builders: dict[str, int] = counted(
            "How many workers build each type of building. A type that is not listed gets one.",
            1,
            factory=dict,
            names="building",
        )
        crews: bool = setting("Whether those not listed get more if they take long.", default=False)
        farm: str | None = setting(
            "The farm for which ground is kept free round the drop sites.",
            default=None,
            names="building",
        )
        wary: bool = setting("Whether builders keep away from known danger.", default=True)
        spare_allies: bool = setting("Whether it leaves its allies their ground.", default=True)

    settings: Settings

    def parts(self) -> Iterator[Behaviour]:
        yield ManSites(Blueprint(ManSites, self.settings, name="ManSites"))
        self._trees = {steps: [self._tree(steps) for _ in range(AT_HAND)] for steps in TREES}
        for steps, name in TREES.items():
            self._trees[steps][0].name = name
            yield self._trees[steps][0]

    def tick(self) -> Iterator[Behaviour]:
        books, used = self.state.record(Books), Counter[object]()
        timeline, shown = self.timeline, self.children[:1]
        wants = list(self._with_prerequisites(self._by_urgency(timeline), set()))
        self.wants.clear()
        yield from shown[0].tick()
        for want in wants:
            steps = steps_for(want.kind, self.rules)
            if used[steps] == len(trees := self._trees[steps]):
                trees.append(self._tree(steps))
            shown.append(tree := trees[used[steps]])
            used[steps] += 1
            tree.name = f"Make {' or '.join(want.options)}"
            if not hasattr(tree, "tree_values"):
                self.tree.add(tree)
            self.grant = grant = Grant(want, timeline)
            yield from tree.tick()
            grant.settle(tree)
        self.set_children(shown)
        books.spare = {item: timeline.spare(item) for item in timeline.stock}
        books.short, seconds = timeline.short, self.view.now - (self.state.last_think or -inf)
        self._note_lacks(wants)
        note_demand(books, wants, self.rules, self.view, self.ledger.stock, seconds)
        self.status, self.reason = SUCCESS, ("{} wanted", (len(wants),))
        yield self

    def _tree(self, steps: tuple[type[PlanLeaf], ...]) -> Sequence:
        return Sequence("", [s(Blueprint(s, self.settings, name=s.__name__)) for s in steps])

    def _by_urgency(self, timeline: Timeline) -> list[Want]:
        """While income is so low that saving would take longer still, a step stays in its place."""
        wants, books = self.wants.copy(), self.state.record(Books)
        for index, want in enumerate(self.wants):
            project = books.project(want.purpose, want.key, want.step) if want.step else None
            if project and project.short_since is not None:
                waited = self.view.now - project.short_since
                if waited >= max(OVERDUE_SECONDS, timeline.wait_for(want.kind.cost)):
                    ahead = max((n + 1 for n in range(index) if wants[n].firm), default=0)
                    wants.insert(ahead, wants.pop(index))
        long_lacked, last = self._has_long_lacked_hands(), self._is_down_to_its_last_hands()
        for want in wants if long_lacked or last else ():
            if want.kind.gathers and (last or want.kind.role == "worker"):
                want.patience = 0  # Or cheaper units would always get in first.
        if long_lacked:
            wants.sort(key=lambda want: want.purpose == "army" and want.firm)
        if last:
            wants.sort(
                key=lambda want: (
                    not (want.kind.role == "worker" or (want.purpose == "rebuild" and want.firm))
                )
            )
        return wants

    def _has_long_lacked_hands(self) -> bool:
        books, view = self.state.record(Books), self.view
        have = sum(self.ledger.owned[id] for id in self.rules.workers)
        lacking = sum(w.count for w in self.wants if w.kind.role == "worker" and not w.firm)
        hit = any(hit.faction == view.faction.id for hit in self.state.hits)
        if hit or have >= min(lacking, FEW_HANDS):
            books.short_handed_since = None
        elif books.short_handed_since is None:
            books.short_handed_since = view.now
        since = books.short_handed_since
        return since is not None and view.now - since >= OVERDUE_SECONDS

    def _is_down_to_its_last_hands(self) -> bool:
        """Then anything that is bought ahead of a worker might be the last thing that it buys."""
        workers, lost, owned = self.rules.workers, self.state.record(Intel).lost, self.ledger.owned
        return sum(owned[id] for id in workers) < LAST_HANDS and any(id in lost for id in workers)

    def _with_prerequisites(self, wants: Iterable[Want], added: set[str]) -> Iterator[Want]:
        """Each want, after those that it makes necessary."""
        for want in wants:
            for first in self._before(want):
                if first.kind.id not in added:
                    added.add(first.kind.id)
                    yield from self._with_prerequisites([first], added)
            yield want

    def _before(self, want: Want) -> Iterator[Want]:
        """No build step can ask for a unit or foresee a shortage, so those are always added."""
        ledger, types = self.ledger, self.rules.types
        purpose: Purpose = "transport" if want.purpose == "transport" else "prerequisite"
        for kind in [types[id] for id in want.options]:
            barrier = ledger.barrier(kind)
            if want.prerequisites:
                for id in barrier.missing if barrier else self._houses_for(kind):
                    yield Want(types[id], purpose, key=id, patience=want.patience)
            if ledger.forerunners and not barrier and (first := ledger.forerunner(kind)):
                yield Want(
                    first, "capacity", key=first.id, patience=want.patience, prerequisites=True
                )
            if not barrier and (units := self.rules.made_from[kind.id]):
                yield from self._makers_for(want, kind, units)

    def _makers_for(self, want: Want, kind: EntityType, units: Collection[str]) -> Iterator[Want]:
        """The units that make a type, if nothing else does and too few of them are free."""
        view, rules, owner = self.view, self.rules, self.squads.owner
        if any(self.ledger.owned[id] for id in rules.makers[kind.id] if id not in units):
            return
        maker = self.ledger.best_of([rules.types[id] for id in units])
        used_up = maker.consumed or kind.upgrade_of == maker.id
        free = [u for u in view.units if u.type in units and not owner(u.id)]
        busy = sum(bool(unit.queue) or unit.order == "build" for unit in free) * used_up
        count = min(want.count, MOST_USED_UP) if used_up else 1
        if (lack := count - len(free) + busy - sum(view.queued[id] for id in units)) >= 1:
            yield Want(
                maker,
                "prerequisite",
                lack,
                patience=want.patience,
                prerequisites=want.prerequisites,
            )

    def _houses_for(self, kind: EntityType) -> list[str]:
        """A house and what that needs, if supply would run out by the unit after this one."""
        ledger, supply = self.ledger, self.view.supply
        if kind.provides or not (
            supply and kind.role in UNITS and (houses := self.rules.houses(None))
        ):
            return []
        full = supply.capacity + ledger.supply_coming >= supply.cap
        if full or ledger.supply_free + ledger.supply_coming >= 2 * kind.supply:
            return []
        barrier = ledger.barrier(house := ledger.best_of(houses))
        return [*(barrier.missing if barrier else ()), house.id]

    def _note_lacks(self, wants: list[Want]) -> None:
        books, stock, lacking = self.state.record(Books), self.ledger.stock, dict[str, None]()
        for want in wants:
            for kind in [self.rules.types[id] for id in want.options]:
                if barrier := self.ledger.barrier(kind):
                    books.needed.update(barrier.missing)
                else:
                    lacking |= {
                        item: None for item, n in kind.cost.items() if n > stock.get(item, 0)
                    }
        books.lacking = list(lacking)
