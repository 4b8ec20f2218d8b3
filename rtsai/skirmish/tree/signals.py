"""Leaves that note something or tell the game: `set`, `emit` and triggers."""

from typing import Any

from attrs import Factory, define, frozen

from rtsai.core.blackboard import Blackboard
from rtsai.core.conditions import text_of
from rtsai.core.formulas import marked, value_of
from rtsai.core.settings import Scalar, Seconds, setting
from rtsai.skirmish.nodes import EVENTS, STATE, VARIABLES, VIEW, Clock, PlanLeaf, Variable
from rtsai.skirmish.settings import Conditions, conditions, listed, not_blank
from rtsai.skirmish.state import Triggers


@define
class Stored:
    values: dict[str, Any] = Factory(dict)


class Set(PlanLeaf):
    """Stores values, which conditions read as `var.NAME`."""

    key = "set"
    variables = VARIABLES.read()
    offers = (
        Variable(
            "var.NAME",
            "What `set` has stored.",
            lambda board, name: STATE(board).record(Stored).values.get(name),
            object,
        ),
    )

    @frozen
    class Settings:
        set: dict[str, Scalar] = listed(
            "The values by name. With `$` they are worked out: `{raids: $var.raids + 1}`."
        )

    settings: Settings

    def label(self) -> str:
        return f"Set {', '.join(self.settings.set)}"

    def act(self) -> bool:
        values = {name: self._value(written) for name, written in self.settings.set.items()}
        self.state.record(Stored).values |= values
        return self.succeed("{}", ", ".join(f"{name} is {value}" for name, value in values.items()))

    def _value(self, written: bool | float | str) -> object:
        """In a sum, what has not been stored yet counts as 0."""
        if (term := marked(written)) is None:
            return written
        if not isinstance(term, str):
            return value_of(term, lambda name: self.variables(name) or 0)
        found = self.variables(term)
        return found if found is None or isinstance(found, bool | int | float) else str(found)


class Emit(PlanLeaf):
    """Raises the event `rts.ai.signal`. What follows is the game's business."""

    key = "emit"
    events = EVENTS.write()

    @frozen
    class Settings:
        emit: str = setting("The signal's name.", convert=not_blank)

    def act(self) -> bool:
        self.events.tell("rts.ai.signal", name=self.settings.emit)
        return self.succeed("the game is told")


def _since(board: Blackboard, trigger: str) -> float | None:
    fired = STATE(board).record(Triggers).fired.get(trigger)
    return None if fired is None else round(VIEW(board).now - fired, 6)


class Trigger(PlanLeaf):
    """Fires the first time that its conditions hold, and passes ever after."""

    variables = VARIABLES.read()
    events = EVENTS.write()
    offers = (
        Variable(
            "since.TRIGGER",
            "The time since it fired. Before that it has no value.",
            _since,
            Seconds,
        ),
    )

    @frozen
    class Settings:
        name: str = setting("What `since` and the event call it.")
        when: Conditions = conditions("The moment at which it fires.")

    settings: Settings

    def label(self) -> str:
        return f"Trigger {self.settings.name} ({text_of(self.settings.when)})"

    def act(self) -> bool:
        fired, name = self.state.record(Triggers).fired, self.settings.name
        if name not in fired:
            if unmet := self.variables.unmet(self.settings.when):
                return self.fail("waiting for {}", unmet)
            fired[name] = self.view.now
            self.events.tell("rts.ai.trigger", name=name)
        return self.succeed("it fired at {}", Clock(fired[name]))
