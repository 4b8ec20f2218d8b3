"""How greedy it can afford to be: how many workers, and whether soldiers come before them."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from attrs import define, evolve, frozen

from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.economy.units import enlist_spare_workers
from rtsai.skirmish.economy.wants import Want
from rtsai.skirmish.forecast.model import Course, Economy
from rtsai.skirmish.forecast.outlook import CLEARLY, PAUSE, Choosing
from rtsai.skirmish.forecast.playing import can_enlist
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.settings import counted

MOST_BUILDERS, BUILDERS_A_CLAIM = 7, 0.6
FIRST_HIRES = 2
STRIDES = (0.1, 0.3)
"""By turns, it tries this share more workers and fewer."""


class ChooseWorkers(Choosing, Commander):
    """Chooses how greedy it can afford to be, and wants that many workers.

    It may also train more as soldiers, so it must stand before the squads.
    """

    @frozen
    class Settings:
        count: int | None = counted("A number of gatherers, in place of its choice.", default=None)

    settings: Settings

    @define
    class Memory:
        turns: int = 0
        why: str = "it has not looked ahead yet"

    memory: Memory

    def act(self) -> bool | None:
        outlook, ledger, rules = self.outlook, self.ledger, self.rules
        ours = rules.of_race(self.view.faction.race)
        kinds = [
            k for id in rules.workers if id in ours and (k := rules.types[id]).moves != "water"
        ]
        gatherers = [kind for kind in kinds if kind.gathers]
        if self.settings.count is not None:
            outlook.workers, self.memory.why = self.settings.count, "the plan says so"
        elif gatherers and self.foresight.is_my_turn():
            self._choose()
        have = sum(ledger.owned[kind.id] for kind in gatherers)
        wanted = have + FIRST_HIRES if outlook.workers is None else outlook.workers
        if outlook.militia:
            enlist_spare_workers(self, wanted)
        self.wants.extend(Want(kind, prerequisites=True) for kind in self._lacking(kinds))
        self.wants.extend(self._more_builders(kinds))
        able = [kind for kind in gatherers if not ledger.barrier(kind)]
        figures = "{} of {}: {}", have, wanted, self.memory.why
        if have >= wanted or outlook.paused or not able:
            return self.succeed(*figures)
        return self.ask(Want(self._most_needed(able), count=wanted - have, firm=True), *figures)

    def _most_needed(self, kinds: list[EntityType]) -> EntityType:
        """The one that gathers what is in most demand for those who work at it."""
        demand, staff = self.books.demand, Counter([unit.item for unit in self.roster.workers])
        return max(kinds, key=lambda k: max(demand.get(i, 0) / (staff[i] + 1) for i in k.gathers))

    def _lacking(self, kinds: list[EntityType]) -> Iterator[EntityType]:
        """One of each type that gathers or builds what none of its workers does."""
        owned, jobs = self.ledger.owned, set[str]()
        for kind in sorted(kinds, key=lambda kind: not owned[kind.id]):
            barrier = None if owned[kind.id] else self.ledger.barrier(kind)
            is_new = not (owned[kind.id] or jobs >= {*kind.gathers, *kind.makes})
            if is_new and (not barrier or (barrier.missing and kind.gathers and not jobs)):
                yield kind
            jobs.update(() if barrier else (*kind.gathers, *kind.makes))

    def _more_builders(self, kinds: list[EntityType]) -> Iterator[Want]:
        """Of a type that does not gather, one more while there is work that waits for it."""
        ledger, waiting = self.ledger, [p.type for p in self.books.projects if not p.placement]
        for kind in (kind for kind in kinds if not kind.gathers and not kind.consumed):
            units = [unit for unit in self.view.units if unit.type == kind.id]
            busy = units and all(unit.order == "build" for unit in units)
            needed = len(units) < self.outlook.claims * BUILDERS_A_CLAIM
            needed |= bool(busy and set(waiting).intersection(kind.makes))
            few = len(units) == ledger.owned[kind.id] < MOST_BUILDERS
            if units and needed and few and not ledger.barrier(kind):
                yield Want(kind)

    def _choose(self) -> None:
        foresight, outlook, memory = self.foresight, self.outlook, self.memory
        if not foresight.economy.hires:
            return
        memory.turns += 1
        courses = [*self._courses(foresight.economy, foresight.course(), memory.turns)]
        verdicts = [*map(foresight.judge, courses)]
        best = max(range(len(courses)), key=lambda n: verdicts[n].score - CLEARLY / 4 * bool(n))
        chosen, verdict = courses[best], verdicts[best]
        outlook.workers, outlook.militia = round(chosen.workers), chosen.militia
        outlook.paused = bool(chosen.pause)
        foresight.adopt(verdict)

        def greed(n: int) -> tuple[bool, float]:
            return not courses[n].pause, courses[n].workers

        greediest = max(range(len(courses)), key=greed)
        if greed(greediest) == greed(best):
            memory.why = "it can afford them"
        elif verdict.is_safer_than(verdicts[greediest]):
            memory.why = f"if it were greedier, {verdicts[greediest].threat()}"
        else:
            memory.why = "more would not pay in time"
        memory.why = "soldiers first; " * outlook.paused + memory.why

    def _courses(self, economy: Economy, present: Course, turn: int) -> Iterator[Course]:
        """The present one, and a few that differ from it in one way."""
        have = round(economy.workers + economy.training.workers)
        count = have + FIRST_HIRES if self.outlook.workers is None else round(present.workers)
        stride = ceil(count * STRIDES[turn % 2]) or 1
        present = evolve(present, militia=present.militia and can_enlist(economy))
        least = 1 if present.militia else min(have, count)
        more, fewer = count + stride, max(count - stride, least)
        yield (present := evolve(present, workers=count, pause=present.pause * (have < count)))
        yield evolve(present, workers=more if turn // 2 % 2 or fewer == count else fewer)
        if have < count:
            yield evolve(present, pause=0 if present.pause else PAUSE * self.outlook.horizon)
        if present.militia:
            yield evolve(present, militia=False, workers=max(count, have) + stride * (turn % 2))
        elif can_enlist(economy) and turn % 2:
            kept = max(min(have, count) - turn // 2 % 2, 1)
            yield evolve(present, militia=True, workers=kept, pause=0)
        else:
            yield evolve(present, workers=fewer if turn // 2 % 2 else more)
