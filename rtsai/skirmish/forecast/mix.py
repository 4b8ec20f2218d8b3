"""What to train against what the enemies have and can have."""

from collections import Counter
from math import inf

from rtsai.skirmish.command.roster import ROSTER
from rtsai.skirmish.economy.wants import Option, Want
from rtsai.skirmish.forecast.outlook import Choosing
from rtsai.skirmish.forecast.playing import POOR, worth_training

GOOD = 0.8
"""It saves up for the units that give at least this share of what the best does for its price."""
LEANING = 4
"""The weights in the mix are the qualities to this power."""


class ChooseArmy(Choosing):
    """Trains what does best for its price against what the enemies have and can have."""

    roster = ROSTER.read()

    def act(self) -> bool | None:
        outlook, types = self.outlook, self.rules.types
        if self.foresight.has_looked or self._has_new_maker():
            outlook.mix = self._qualities()
        if not outlook.mix:
            return self.fail("it can train no soldier yet")
        ranked = sorted(outlook.mix.items(), key=lambda each: (-each[1], each[0]))
        best = ranked[0][0]
        have = Counter([unit.type for unit in self.roster.soldiers]) + self.view.queued
        good, others = dict[str, Option](), dict[str, Option]()
        for id, quality in ranked:
            share = quality / outlook.mix[best]
            (good if share >= GOOD else others)[id] = Option(share**LEANING, have[id], inf)
        # Or its producers would all wait for the one type that lacks an item.
        spare = {id: option for id, option in (good | others).items() if self._is_spare(id)}
        self._want_without_saving(spare if spare.keys() < {*good, *others} else {})
        want = Want(types[best], "army", inf, good, extra=True)
        self.ask(want, "{} does best for its price", best)
        self._want_without_saving(others)
        return None

    def _want_without_saving(self, mix: dict[str, Option]) -> None:
        if mix:
            first = self.rules.types[next(iter(mix))]
            self.wants.append(Want(first, "army", inf, mix, patience=inf, extra=True))

    def _is_spare(self, id: str) -> bool:
        """Whether stock that no want is saving would pay for one."""
        spare = self.books.spare
        return all(n <= spare.get(item, 0) for item, n in self.rules.types[id].cost.items())

    def _has_new_maker(self) -> bool:
        """Whether a building has just been finished that could train a soldier."""
        done, makers, outlook = self.view.done, self.rules.makers, self.outlook
        new = done.keys() - outlook.makers
        outlook.makers = set(done)
        return any(maker in new for id in outlook.trains for maker in makers[id])

    def _qualities(self) -> dict[str, float]:
        """Each maker's best, and those that come near it. None needs an item that it lacks."""
        foresight, ledger, types = self.foresight, self.ledger, self.rules.types
        economy = foresight.economy

        def is_payable(id: str) -> bool:
            return all(types[id].cost.get(i, 0) <= ledger.stock.get(i, 0) for i in foresight.flows)

        able = [t for t in economy.troops if t.maker in economy.have]
        able = [t for t in able if not ledger.barrier(types[t.type])]
        able = [t for t in able if is_payable(t.type)] or able
        best = {troop.maker: troop.quality for troop in reversed(worth_training(able))}
        able = [troop for troop in able if troop.quality >= POOR * best.get(troop.maker, inf)]
        able += economy.hires[:1] if self.outlook.militia else ()
        return {
            t.type: round(t.quality * foresight.whim(t.type), 9)
            for t in reversed(able)
            if t.quality
        }
