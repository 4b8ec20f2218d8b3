"""The build order: a sequence for each step, of which the first that is open has its turn."""

from rtsai.core.geometry import distance
from rtsai.core.nodes import Sequence
from rtsai.skirmish.economy.construction import Build, BuildSettings
from rtsai.skirmish.economy.provisions import Provisions
from rtsai.skirmish.host.rules import BUILT, UNITS
from rtsai.skirmish.host.services import Point
from rtsai.skirmish.keys import EVENTS, LEDGER, PLACES, REQUEST, RULES, STATE, VIEW, BuildRequest
from rtsai.skirmish.leaves import PlanLeaf, guarded
from rtsai.skirmish.plan.parts import Step

DONE = "done"
"""The reason of a step that is finished, which reports mark as such."""


class BuildOrderStep(Sequence):
    """Fails when the order may go on to the next step."""

    def __init__(self, number: int, provisions: Provisions, building: BuildSettings) -> None:
        step = provisions.steps[number - 1]
        amount = f"keep {step.keep} " if step.keep else f"{step.count} of " * (step.count > 1)
        super().__init__(
            f"BuildOrderStep {number} ({amount}{step.type})",
            [
                StepOpen(number, step),
                *guarded(step.when),
                StepAllowed(number, provisions),
                Build(building),
            ],
        )


class StepOpen(PlanLeaf):
    """Passes while the step has a building still to place."""

    rules = RULES.read()
    ledger = LEDGER.read()
    state = STATE.write()

    def __init__(self, number: int, step: Step) -> None:
        super().__init__()
        self.number, self.step = number, step

    def act(self) -> bool | None:
        step, number, state = self.step, self.number, self.state
        if number in state.dropped:
            return self.fail("skipped or cancelled")
        if step.keep:
            owned = self.rules.count(self.ledger.owned, step.type, *BUILT)
            state.built[number] = min(owned, step.keep)
        built, wanted = state.built.get(number, 0), step.keep or step.count
        if built >= wanted:
            return self.fail(DONE)
        if (project := state.project("order", number)) and project.placement:
            return self.wait("{}: its builder is on the way", step.type)
        return self.succeed("{} of {} placed", built, wanted)


class StepAllowed(PlanLeaf):
    """Passes when the game's rules allow the step. One that they never will is skipped."""

    rules = RULES.read()
    view = VIEW.read()
    ledger = LEDGER.read()
    state = STATE.write()
    places = PLACES.read()
    events = EVENTS.write()
    request = REQUEST.write()

    def __init__(self, number: int, provisions: Provisions) -> None:
        super().__init__()
        self.number, self.step, self.provisions = number, provisions.steps[number - 1], provisions

    def act(self) -> bool | None:
        step, kind = self.step, self.ledger.best(self.step.type, *BUILT)
        barrier = self.ledger.barrier(kind)
        if step.at and not self.places.find(step.at):
            return self.fail("{}: there is no {}", kind.id, step.at)
        if barrier is None:
            self.request = BuildRequest(
                kind, "order", self.number, self._around(), in_turn=not step.standing
            )
            return self.succeed("allowed")
        state, number = self.state, self.number
        in_turn = not step.standing and number not in state.banned
        if barrier.lifting and in_turn:
            return self.wait("{}: {}, and waits for what is under way", kind.id, barrier.cause)
        if not in_turn or self._may_come(barrier.missing):
            return self.fail("{}: {}", kind.id, barrier.cause)
        (state.banned if barrier.ban else state.dropped).append(number)
        self.events.tell("rts.ai.skip", type=kind.id, step=number, reason=barrier.cause)
        return self.fail("{} is skipped: {}", kind.id, barrier.cause)

    def _around(self) -> Point | None:
        view, types, step = self.view, self.rules.types, self.step
        if area := step.at and self.places.find(step.at):
            return Point(area.x, area.z)
        home, alike = None, self.rules.named(step.type)
        if step.spread and (others := [b for b in view.buildings if b.type in alike]):
            homes = (b for b in view.finished if types[b.type].accepts and types[b.type].makes)
            home = max(
                homes, key=lambda b: min(distance(b, other) for other in others), default=None
            )
        return view.forward(step.forward, home) if step.forward or home else None

    def _may_come(self, type: str | None) -> bool:
        """Whether something else in the plan can still bring this prerequisite."""
        provisions, state, rules = self.provisions, self.state, self.rules
        if type in (*provisions.on_demand(rules), *rules.all_named(provisions.troops, *UNITS)):
            return True
        return (provisions.rebuilds and type in state.most_owned) or any(
            type in rules.named(step.type, *BUILT)
            and number not in state.dropped
            and (step.standing or (number < self.number and not state.built.get(number)))
            for number, step in enumerate(provisions.steps, 1)
        )
