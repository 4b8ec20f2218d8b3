"""What it buys ahead of soldiers. Each node offers a few things, and takes the best if any pays."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from math import inf

from attrs import define, evolve

from rtsai.skirmish.economy.prices import seconds_for
from rtsai.skirmish.economy.wants import Want
from rtsai.skirmish.forecast.outlook import CLEARLY, PAUSE, SAFETY, Choosing, Intent, Verdict
from rtsai.skirmish.forecast.sides import NEAR_STEPS
from rtsai.skirmish.host.catalogue import EntityType

MOST_OPTIONS = 3
"""How many are weighed in one turn."""
AS_GOOD = 0.97
RESEARCH_SHARE = 0.4
"""It builds more labs while all together would spend less than this share of its income."""
MOST_STEPS = 4
"""How many of the things that lead to one are wanted at once."""
MOST_TOPICS = 6
"""How many of the most promising technologies are weighed by turns."""


class _Investing(Choosing):
    @define
    class Memory:
        weighed: int = 0

    memory: Memory

    @abstractmethod
    def applies(self) -> bool:
        """Whether it could have anything to offer. Otherwise it takes no turn."""

    @abstractmethod
    def options(self) -> Iterable[Intent]: ...

    def act(self) -> bool | None:
        foresight, slot = self.foresight, self.blueprint.slot
        if (intent := self.outlook.intents.get(slot)) and not foresight.steps_to(intent):
            del self.outlook.intents[slot]
        if (slot in self.outlook.intents or self.applies()) and foresight.is_my_turn():
            foresight.adopt(self.choose())
        if not (intent := self.outlook.intents.get(slot)):
            return self.succeed("nothing would pay just now")
        kinds = map(self.rules.types.__getitem__, foresight.steps_to(intent)[:MOST_STEPS])
        first, *later = (Want(k, key=f"{slot} {k.id}", prerequisites=True) for k in kinds)
        self.ask(first, "{}", intent.why)
        self.wants.extend([*later, *self._another_lab(first.kind)])
        return None

    def _another_lab(self, topic: EntityType) -> Iterator[Want]:
        """If all that could research it are busy, and they take only a little of the income."""
        rules, makers = self.rules, self.rules.makers[topic.id]
        labs = [building for building in self.view.buildings if building.type in makers]
        if topic.role == "research" and labs and all(lab.queue for lab in labs):
            prices, income = self.foresight.prices, self.books.income
            spent = (len(labs) + 1) * prices.of(topic.cost) / seconds_for(topic)
            kind = rules.types[rules.lineage(labs[0].type)[-1]]
            is_cheap = prices.of(kind.cost) < prices.of(income) * seconds_for(topic)
            if (
                spent < RESEARCH_SHARE * prices.of(income)
                and is_cheap
                and not self.ledger.barrier(kind)
            ):
                yield Want(kind, key="lab")

    def choose(self) -> Verdict:
        """An option must do better now than never, and better than a little later."""
        foresight, outlook, slot = self.foresight, self.outlook, self.blueprint.slot
        present = outlook.intents.pop(slot, None)
        without = foresight.judge(foresight.course())
        best, chosen, score = without, None, without.score
        for intent in self._few(present):
            verdict = foresight.judge(foresight.course(outlook.intents | {slot: intent}))
            margin = -CLEARLY if intent is present else CLEARLY
            if verdict.score - margin > score:
                best, chosen, score = verdict, intent, verdict.score - margin
        if chosen is None:
            return without
        course, steps = (
            foresight.course(outlook.intents | {slot: chosen}),
            foresight.steps_to(chosen),
        )
        wait = PAUSE * outlook.horizon
        put_off = [p._replace(after=wait) if p.type in steps else p for p in course.purchases]
        later = foresight.judge(evolve(course, purchases=put_off))
        if later.score > best.score + CLEARLY * (chosen is present):
            return later
        self.intend(chosen, best.against(without))
        return best

    def intend(self, intent: Intent, why: str) -> None:
        aim = self.foresight.steps_to(intent)[-1]
        intent.why = f"{'another ' * bool(self.ledger.owned[aim])}{aim} first: {why}"
        self.outlook.intents[self.blueprint.slot] = intent

    def another(self, id: str) -> Intent:
        return Intent(id, self.rules.count(self.ledger.owned, id) + 1)

    def can_make(self, id: str) -> bool:
        barrier = self.ledger.barrier(self.rules.types[id])
        return not barrier or bool(barrier.missing and self.foresight.side.route(id))

    def could_use_another(self, id: str) -> bool:
        """Not while others lack the stock to work, or several are under way."""
        finished = [building for building in self.view.finished if building.type == id]
        idle = sum(not building.queue for building in finished) if self.books.short else 0
        rising, most = self.ledger.owned[id] - len(finished), len(finished) / 4
        return idle <= most and rising <= most + 1 and self.can_make(id)

    def _few(self, present: Intent | None) -> list[Intent]:
        """The present one, and then the others by turns. No two buy the same."""
        options, steps_to, memory = list(self.options()), self.foresight.steps_to, self.memory
        first = memory.weighed % len(options) if len(options) > MOST_OPTIONS else 0
        memory.weighed += MOST_OPTIONS - bool(present)
        few: dict[tuple[str, ...], Intent] = {}
        for intent in filter(None, [present, *options[first:], *options[:first]]):
            if len(few) < MOST_OPTIONS and (steps := tuple(steps_to(intent))):
                few.setdefault(steps, intent)
        return list(few.values())


class ChooseProducers(_Investing):
    """Wants another producer, or the way to a better unit, when that gives a stronger army."""

    def applies(self) -> bool:
        return bool(self.outlook.trains)

    def options(self) -> Iterator[Intent]:
        """It opens no way to a unit that is worse than one it could have more of."""
        least = 0.0
        for troop in self.foresight.economy.troops:
            if troop.quality < least:
                return
            if self.foresight.steps_to(way := Intent(troop.type, 0)):
                yield way
            elif troop.hall:
                least = max(least, AS_GOOD * troop.quality * (troop.most == inf))
                if self.could_use_another(troop.maker):
                    yield self.another(troop.maker)

    def choose(self) -> Verdict:
        verdict = super().choose()
        hall = verdict.future.surplus
        undecided = self.blueprint.slot not in self.outlook.intents
        if hall and undecided and self.could_use_another(hall):
            self.intend(self.another(hall), "it has more than it can spend")
        return verdict


class ChooseResearch(_Investing):
    """Wants a technology when its army or its income gains more than the price."""

    def applies(self) -> bool:
        return any(not self.ledger.owned[id] for id in self.rules.improvements)

    def options(self) -> list[Intent]:
        side, owned, ranked = self.foresight.side, self.ledger.owned, []
        for id in self.rules.improvements:
            if not owned[id] and (way := side.reach.before(id)).steps <= NEAR_STEPS:
                topic = side.purchase(id)
                if (gain := topic.might * topic.pace - 1) > 0 and way.seconds < inf:
                    ranked.append((-gain / (topic.price + way.price), id))
        return [Intent(id, 1) for _, id in sorted(ranked)[:MOST_TOPICS] if self.can_make(id)]


class Fortify(_Investing):
    """Wants a tower when it is clearly outmatched, and that helps more than soldiers would."""

    def applies(self) -> bool:
        return self.outlook.danger > SAFETY and bool(self.options())

    def options(self) -> list[Intent]:
        towers = (id for id in self.rules.towers if id in self.outlook.worth)
        return [self.another(id) for id in towers if self.can_make(id)]


class Expand(_Investing):
    """Wants another building that trains workers, when growing faster pays in time."""

    def applies(self) -> bool:
        gatherers = sum(self.ledger.owned[id] for id in self.rules.workers)
        return (self.outlook.workers or 0) > gatherers + 1 and not self.outlook.paused

    def options(self) -> Iterator[Intent]:
        for hire in self.foresight.economy.hires:
            if hire.hall and self.could_use_another(hire.maker):
                yield self.another(hire.maker)
