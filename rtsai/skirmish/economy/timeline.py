"""The economy as a small value: what there is, what comes in, and what is spoken for."""

from collections.abc import Mapping

from attrs import Factory, define

from rtsai.core.blackboard import Key

LEAST_INCOME = 1e-3
"""A second's. It stands for an income that is not known yet, so that every time is finite."""
NEVER_SECONDS = 1200


@define
class Timeline:
    """Times are seconds from now."""

    stock: dict[str, float]
    income: Mapping[str, float]
    bookings: list[tuple[float, Mapping[str, float]]] = Factory(list)
    """When each want that is saving up will be paid, and its cost, in order of time."""
    short: set[str] = Factory(set)
    """The items for which something has been left waiting."""
    kept_for: set[int] = Factory(set)
    """The busy buildings whose next unit is booked."""

    def spare(self, item: str) -> float:
        """How much can be spent now without delaying anything that is booked."""
        least = left = self.stock.get(item, 0)
        for time, cost in self.bookings:
            if cost.get(item):
                left -= cost[item]
                least = min(least, round(left + self._rate(item) * time, 6))
        return least

    def shortfall(self, cost: Mapping[str, float]) -> tuple[float, str] | None:
        """How much it lacks of the item for which it would wait longest."""
        lacks = [(n, i) for i, amount in cost.items() if amount > 0 < (n := amount - self.spare(i))]
        if not lacks:
            return None
        worst = (
            max(lacks, key=lambda lack: lack[0] / self._rate(lack[1])) if lacks[1:] else lacks[0]
        )
        self.short.add(worst[1])
        return worst

    def is_out_of_reach(self, cost: Mapping[str, float]) -> bool:
        """Whether it lacks an item of which next to nothing comes in."""
        stock, income = self.stock, self.income
        dry = [i for i, n in cost.items() if n > stock.get(i, 0) + NEVER_SECONDS * income.get(i, 0)]
        self.short.update(dry)
        return bool(dry)

    def wait_for(self, cost: Mapping[str, float], earliest: float = 0) -> float:
        """The first time at which a cost can be paid without delaying anything that is booked."""
        for item, amount in cost.items():
            lack, rate = amount - self.stock.get(item, 0), self._rate(item)
            time = max(earliest, lack / rate)
            for booked, other in self.bookings if amount > 0 else ():
                lack += other.get(item, 0)
                if other.get(item) and lack > rate * booked:
                    time = max(time, lack / rate)
            earliest = time
        return earliest

    def book(self, cost: Mapping[str, float], earliest: float = 0) -> float:
        """Keep a cost from all that comes after it, and say when it will be paid."""
        time = self.wait_for(cost, earliest)
        self.bookings = sorted([*self.bookings, (time, cost)], key=lambda booking: booking[0])
        return time

    def _rate(self, item: str) -> float:
        return max(self.income.get(item, 0), LEAST_INCOME)


TIMELINE = Key[Timeline]("timeline")
