"""Triggers: moments that a plan names, and from which it can count time."""

from rtsai.core.nodes import Leaf
from rtsai.skirmish.keys import EVENTS, STATE, VARIABLES, VIEW
from rtsai.skirmish.leaves import Clock, PlanLeaf
from rtsai.skirmish.plan.parts import Conditions


class Trigger(Leaf):
    """Fires the first time that its conditions hold, and passes ever after."""

    view = VIEW.read()
    variables = VARIABLES.read()
    state = STATE.write()
    events = EVENTS.write()

    def __init__(self, trigger: str, conditions: Conditions) -> None:
        super().__init__(f"Trigger {trigger} ({' and '.join(map(str, conditions))})")
        self.trigger, self.conditions = trigger, conditions

    def act(self) -> bool:
        fired = self.state.fired
        if self.trigger not in fired:
            if unmet := self.variables.unmet(self.conditions):
                return self.fail("waiting for {}", unmet)
            fired[self.trigger] = self.view.now
            self.events.tell("rts.ai.trigger", name=self.trigger)
        return self.succeed("it fired at {}", Clock(fired[self.trigger]))


class After(PlanLeaf):
    """Passes once a trigger has fired."""

    state = STATE.read()

    def __init__(self, trigger: str) -> None:
        super().__init__(trigger)
        self.trigger = trigger

    def act(self) -> bool:
        if (fired := self.state.fired.get(self.trigger)) is None:
            return self.fail("waiting for the trigger {}", self.trigger)
        return self.succeed("it fired at {}", Clock(fired))
