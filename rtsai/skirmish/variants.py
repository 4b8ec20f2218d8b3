"""Choosing among a plan's stances and openings."""

from collections.abc import Mapping

from rtsai.core.nodes import Leaf
from rtsai.skirmish.army.schedule import join_build_order, join_waves
from rtsai.skirmish.keys import EVENTS, STATE, VARIABLES, VIEW
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.view.memory import PlanLeaf


class ChooseOpening(PlanLeaf):
    """Chooses an opening at the first think, and another whenever that one is over."""

    variables = VARIABLES.read()
    state = STATE.write()

    def act(self) -> bool:
        state, unmet = self.state, self.variables.unmet
        current = next((o for o in self.plan.openings if o.name == state.opening), None)
        if current and current.until and not unmet(current.until):
            state.past_openings.append(current.name)
            state.opening = None
        if state.opening is None:
            state.opening = self._choose()
        return self.succeed("{}", state.opening or "none")

    def _choose(self) -> str:
        state, unmet = self.state, self.variables.unmet
        possible = [
            opening
            for opening in self.plan.openings
            if opening.name not in state.past_openings
            and not unmet(opening.when)
            and (not opening.until or unmet(opening.until))
        ]
        if not possible or possible[0].weight is None:
            return possible[0].name if possible else ""
        weights = [opening.weight or 0 for opening in possible]
        return state.dice.roulette(possible, weights).name


class OpeningIs(Leaf):
    state = STATE.read()

    def __init__(self, opening: str) -> None:
        super().__init__(f"OpeningIs {opening}")
        self.opening = opening

    def act(self) -> bool:
        return self.succeed("chosen") if self.state.opening == self.opening else self.fail("no")


class TakeUp(Leaf):
    """Puts a variant in force. A build order or a schedule that it shares carries on."""

    view = VIEW.read()
    state = STATE.write()
    events = EVENTS.write()

    def __init__(self, variant: str, plans: Mapping[str, Plan]) -> None:
        super().__init__("TakeUp")
        self.variant, self.plans = variant, plans

    def act(self) -> bool:
        state, view = self.state, self.view
        if state.variant == self.variant:
            return self.succeed("in force")
        old, new = self.plans.get(state.variant, self.plans[""]), self.plans[self.variant]
        if state.under_way and old.build != new.build:
            join_build_order(new, state, view)
        if state.under_way and (old.waves, old.every) != (new.waves, new.every):
            join_waves(new, state, view.now)
        state.variant = self.variant
        self.events.tell("rts.ai.variant", name=self.variant or None)
        return self.succeed("taken up")
