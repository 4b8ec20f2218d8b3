"""Choosing technologies by what the catalogue says that they change."""

from math import sqrt

from attrs import define

from rtsai.skirmish.economy.wants import PATIENCE_SECONDS, Asking, Want

REVIEW_SECONDS = 10
GROWTH = 2
"""What a technology improves is taken to be replaced or to grow by this factor."""
INCOME_SECONDS = 300


class ResearchWhatPays(Asking):
    """Wants the technology that adds most to its army or income, if that is more than its price."""

    @define
    class Memory:
        choice: str | None = None
        review_at: float = 0.0

    def act(self) -> bool | None:
        memory, now, open = (
            self.memory,
            self.view.now,
            self.rules.improvements - self.ledger.owned.keys(),
        )
        if now >= memory.review_at or (memory.choice and memory.choice not in open):
            returns = {id: self._return(id) for id in sorted(open)}
            best = max(returns, key=returns.__getitem__, default=None)
            memory.choice = best if best and returns[best] > 1 else None
            memory.review_at = now + REVIEW_SECONDS
        if memory.choice is None:
            return self.succeed("none would pay yet")
        kind, key = self.rules.types[memory.choice], self.blueprint.slot
        return self.ask(Want(kind, key=key, patience=PATIENCE_SECONDS, prerequisites=True))

    def _return(self, id: str) -> float:
        """What it gains for each that it and its prerequisites cost."""
        rules, kind, done = self.rules, self.rules.types[id], self.view.done
        gainers = [rules.types[each] for each in done if each in rules.improved_by(id)]
        arms = sum(rules.price(each.id) * done[each.id] for each in gainers if each.dps)
        gain = GROWTH * arms * (sqrt(kind.damage * (kind.armour or 1)) - 1)
        items = {item for each in gainers for item in (*each.gathers, *each.income)}
        gain += (
            INCOME_SECONDS
            * (kind.load - 1)
            * sum(self.books.income.get(i, 0) for i in sorted(items))
        )
        barrier = self.ledger.barrier(kind) if gain > 0 else None
        if gain <= 0 or (barrier and not barrier.missing):
            return 0
        return gain / (
            sum(map(rules.price, [id, *(barrier.missing if barrier else ())])) or gain / 2
        )
