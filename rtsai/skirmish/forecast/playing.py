"""Playing an economy forward, without a host.

Units are trained in fractions, so two courses that differ a little come out a little different.
"""

from bisect import insort
from collections.abc import Sequence
from math import inf

from attrs import evolve

from rtsai.skirmish.forecast.model import (
    Course,
    Curve,
    Economy,
    Future,
    Product,
    Purchase,
    Training,
)

STEPS = 20
POOR = 0.5
"""A unit that gives less for its price than this share of what the best does is not trained."""
FIT = 0.65
"""Workers can be soldiers if they give this share of what a real one does for its price."""
MILITIA = 0.3
"""The share of its workers' strength that a side gets into a fight at home."""
CROWDED = 0.8
"""What one more gatherer earns, as a share of what those of today do."""
UNSPENT, CREDIT = 0.3, 0.1
"""At the end, stock counts for this share of what it would buy, and so does income, for this share
of the time that has been played."""
LOSSES = 0.5
"""At the cap on supply, stock is still of use to replace this share of the army."""


def play(economy: Economy, course: Course, seconds: float) -> Future:
    if course.militia and economy.hires:
        economy = _enlisted(economy, course.workers, economy.hires[0].strength)
    return _Run(economy, course, seconds).to_the_end()


def worth_training(troops: Sequence[Product]) -> list[Product]:
    """Of units that can be trained, the best first: each maker's best, unless that is poor.

    After one that can be paid for only now and then comes the next best.
    """
    least, full, found = POOR * troops[0].quality if troops else 0, set[str](), []
    for troop in troops:
        if troop.maker not in full and troop.quality >= least:
            found.append(troop)
            full.update([troop.maker] * (troop.most == inf))
    return found


def can_enlist(economy: Economy) -> bool:
    """Whether its workers are fit to be soldiers, beside those that it has the buildings for."""
    have = {*economy.have, *(purchase.type for _, purchase in economy.rising)}
    best = max((t.strength / t.price for t in economy.troops if t.needs <= have), default=0)
    return any(hire.strength / hire.price > FIT * best for hire in economy.hires[:1])


def _enlisted(economy: Economy, kept: float, strength: float) -> Economy:
    """With the workers beyond a number as soldiers, and those in training too."""
    spare, coming = max(economy.workers - kept, 0), economy.training
    late = max(economy.workers - spare + coming.workers - kept, 0)
    return evolve(
        economy,
        workers=economy.workers - spare,
        soldiers=economy.soldiers + spare,
        strength=economy.strength + spare * strength,
        guard=economy.guard - max(spare - economy.enlisted, 0) * strength * (1 - MILITIA),
        training=Training(
            coming.workers - late, coming.soldiers + late, coming.strength + late * strength
        ),
    )


class _Units:
    """So many as have been begun. They are finished some steps later."""

    def __init__(self, finished: float, in_training: float, lag: float) -> None:
        self.begun, self._first, self._lag = finished + in_training, finished, lag
        self._history = [self.begun]

    def step(self) -> float:
        """How many are finished after one more."""
        (values := self._history).append(self.begun)
        if (place := len(values) - 1 - self._lag) < 0:
            return values[0] + (values[0] - self._first) * place / self._lag
        low = min(int(place), len(values) - 2)
        return values[low] + (values[low + 1] - values[low]) * (place - low)


class _Run:
    """Times are seconds from its start."""

    def __init__(self, economy: Economy, course: Course, seconds: float) -> None:
        self.economy, self.course, self.seconds = economy, course, seconds
        self.step = step = seconds / STEPS
        self.end = self.income = 0.0
        """Of the present step."""
        self.funds, self.room, self.helpers = economy.funds, economy.room, economy.helpers
        self.guard, self.trickle, self.might, self.pace = economy.guard, economy.trickle, 1.0, 1.0
        hiring, drill = (each[0].seconds if each else 0 for each in (economy.hires, economy.troops))
        self.workers = _Units(economy.workers, economy.training.workers, hiring / step)
        self.soldiers = _Units(economy.soldiers, economy.training.soldiers, drill / step)
        self.strength = _Units(economy.strength, economy.training.strength, drill / step)
        self.have, self.rising = dict(economy.have), sorted(economy.rising)
        self.unbought, self.finished_at = list(course.purchases), 0.0
        self.surplus: str | None = None
        if self.rising:
            self.finished_at = self.rising[-1][0]
        self._see_what_it_can_train()

    def to_the_end(self) -> Future:
        economy, step, left, hands = (
            self.economy,
            self.step,
            self.economy.left,
            self.economy.workers,
        )
        worker = economy.hires[0].strength if economy.hires else 0
        strength, soldiers = [economy.strength], [economy.soldiers]
        at_home = [economy.strength + self.guard + MILITIA * worker * hands]
        for _ in range(STEPS):
            staff = min(hands + self.helpers, economy.places)
            staff -= (1 - CROWDED) * max(staff - economy.staff, 0)
            gathered = min(staff * self.pace * step, left)
            left -= gathered
            self.end += step
            self.income = gathered / step + self.trickle * self.pace
            self.funds += self.income * step
            self._spend()
            hands = self.workers.step()
            strength.append(self.strength.step() * self.might)
            soldiers.append(self.soldiers.step())
            at_home.append(strength[-1] + self.guard + MILITIA * worker * hands)
        army, home, count = (Curve(economy.now, step, v) for v in (strength, at_home, soldiers))
        wealth = self.might * (self.strength.begun + self._credit())
        wealth += MILITIA * worker * self.workers.begun
        return Future(army, home, count, wealth, self.surplus)

    def _credit(self) -> float:
        """The strength that its stock and its income stand for."""
        spare = UNSPENT * self.funds + CREDIT * self.seconds * self.income
        for best in self.economy.troops[:1]:
            room = self.room / best.supply + LOSSES * self.soldiers.begun if best.supply else inf
            return best.strength * min(spare / best.price, max(room, 0))
        return spare

    def _spend(self) -> None:
        course, end, workers = self.course, self.end, self.workers
        time = {maker: self.have.get(maker, 0) * self.step for maker in self.makers}
        while self.rising and self.rising[0][0] < end:
            at, purchase = self.rising.pop(0)
            self._finish(purchase)
            time[purchase.type] = time.get(purchase.type, 0) + min(end - at, self.step)
        for hire in self.hires if end > course.pause else ():
            if (lack := course.workers - workers.begun) > 0:
                most = (end - course.pause) * self.have[hire.maker] / hire.seconds
                workers.begun += self._train(hire, time, min(lack, most))
        while self.unbought and (first := self.unbought[0]).after < end:
            if first.waits and self.finished_at >= end:
                break
            if self.funds < first.price:
                return
            self._buy(self.unbought.pop(0))
        for troop in self.troops:
            count = self._train(troop, time, troop.most * self.step)
            self.soldiers.begun += count
            self.strength.begun += count * troop.strength
            self.helpers += count * troop.hands
        if (hall := self.hall) and self.funds > hall.price and self._has_a_surplus(hall):
            self._buy(hall)
            self.surplus = hall.type if end == self.step else self.surplus

    def _has_a_surplus(self, hall: Purchase) -> bool:
        """Whether its producers, with those under way, will leave enough unspent for one more."""
        seconds = (self.seconds - self.end) / 2 - hall.seconds
        if seconds <= 0 or (self.unbought and self.unbought[0].after < self.end):
            return False
        rising, spent, supply = [purchase.type for _, purchase in self.rising], 0.0, 0.0
        for maker, troop in {
            t.maker: t for t in (*self.economy.troops[::-1], *self.troops)
        }.items():
            count = self.have.get(maker, 0) * (troop in self.troops) + rising.count(maker)
            trained = min(count / troop.seconds, troop.most) * seconds
            spent, supply = spent + trained * troop.price, supply + trained * troop.supply
        return supply < self.room and self.funds + self.income * seconds - spent > 2 * hall.price

    def _train(self, product: Product, time: dict[str, float], most: float) -> float:
        count = min(time.get(product.maker, 0) / product.seconds, self.funds / product.price, most)
        if product.supply:
            count = min(count, self.room / product.supply)
        if count <= 0:
            return 0
        time[product.maker] -= count * product.seconds
        self.funds -= count * product.price
        self.room -= count * product.supply
        return count

    def _buy(self, purchase: Purchase) -> None:
        self.funds -= purchase.price
        paid = self.end - min(self.funds / self.income if self.income else inf, self.step)
        done = max(paid, self.finished_at * purchase.waits) + purchase.seconds
        self.finished_at = max(self.finished_at, done)
        insort(self.rising, (done, purchase))

    def _finish(self, purchase: Purchase) -> None:
        have = self.have
        self.guard += purchase.guard
        self.trickle += purchase.income
        self.might *= purchase.might
        self.pace *= purchase.pace
        have[purchase.type] = have.get(purchase.type, 0) + 1
        if purchase.replaces in have:
            have[purchase.replaces] = max(have[purchase.replaces] - 1, 0)
        if have[purchase.type] <= 1:
            self._see_what_it_can_train()

    def _see_what_it_can_train(self) -> None:
        economy, have = self.economy, self.have.keys()
        self.hires = [hire for hire in economy.hires if hire.needs <= have]
        self.troops = worth_training([t for t in economy.troops if t.needs <= have])
        if self.course.militia:
            self.troops += (hire._replace(hands=0) for hire in self.hires if hire.strength)
        self.makers = {product.maker for product in self.hires + self.troops}
        halls = (t.hall for t in economy.troops if t.needs - have <= {t.maker})
        self.hall = next((hall for hall in halls if hall and not hall.replaces), None)
