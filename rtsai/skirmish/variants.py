"""Choosing among a plan's stances and openings."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from py_trees.behaviour import Behaviour

from rtsai.core.nodes import Each, Leaf
from rtsai.core.tree import TREE
from rtsai.skirmish.army.schedule import Schedule
from rtsai.skirmish.economy.progress import join_build_order
from rtsai.skirmish.keys import EVENTS, RULES, STATE, VARIABLES, VARIANT, VIEW
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.plan.extending import JOINT
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.parts import Opening, Stance
from rtsai.skirmish.state import FactionState


def join_waves(plan: Plan, state: FactionState, now: float) -> None:
    """Start a schedule in mid-match. The waves whose time has passed are not made up."""
    schedule = Schedule.of(plan).running(state.fired)
    state.wave = schedule.due_by(now) if schedule else 0
    for squad in state.squads:
        squad.wanted = False


def _timing(plan: Plan) -> object:
    return plan.waves, plan.every, plan.waves_after


class ChooseOpening(PlanLeaf):
    """Chooses an opening at the first think, and another whenever that one is over."""

    variables = VARIABLES.read()
    state = STATE.write()

    def __init__(self, openings: tuple[Opening, ...]) -> None:
        super().__init__()
        self.openings = openings

    def act(self) -> bool:
        state, unmet = self.state, self.variables.unmet
        current = next((o for o in self.openings if o.name == state.opening), None)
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
            for opening in self.openings
            if opening.name not in state.past_openings
            and not unmet(opening.when)
            and (not opening.until or unmet(opening.until))
        ]
        if not possible or possible[0].weight is None:
            return possible[0].name if possible else ""
        weights = [opening.weight or 0 for opening in possible]
        return state.dice.roulette(possible, weights).name


class Variant(Leaf):
    """Passes when a stance holds, or an opening is the chosen one. Its name says what it sets."""

    variables = VARIABLES.read()
    state = STATE.read()
    chosen = VARIANT.write()

    def __init__(self, variant: Stance) -> None:
        fields = ", ".join(dict.fromkeys([*variant.changes, *variant.scale, *variant.add]))
        sets = f" (sets {fields})" if fields else ""
        super().__init__(f"{type(variant).__name__} {variant.name}{sets}")
        self.variant = variant

    def act(self) -> bool:
        variant = self.variant
        if isinstance(variant, Opening):
            if self.state.opening != variant.name:
                return self.fail("not chosen")
        elif unmet := self.variables.unmet(variant.when):
            return self.fail("waiting for {}", unmet)
        opening = self.state.opening if variant.layer else None
        self.chosen = opening + JOINT + variant.name if opening else variant.name
        return self.succeed("in force, over {}", opening) if opening else self.succeed("in force")


class Otherwise(PlanLeaf):
    chosen = VARIANT.write()

    def act(self) -> bool:
        self.chosen = ""
        return self.succeed("the plan is played as it is written")


class ApplyVariant(PlanLeaf):
    """Puts the chosen variant in force. A build order or a schedule that it shares carries on."""

    chosen = VARIANT.read()
    rules = RULES.read()
    view = VIEW.read()
    state = STATE.write()
    events = EVENTS.write()

    def __init__(self, plans: Mapping[str, Plan]) -> None:
        super().__init__()
        self.plans = plans

    def act(self) -> bool:
        state, view, name = self.state, self.view, self.chosen
        if state.variant == name:
            return self.succeed("no change")
        old, new = self.plans.get(state.variant, self.plans[""]), self.plans[name]
        if state.under_way and old.build != new.build:
            join_build_order(new.build, state, view, self.rules)
        if state.under_way and _timing(old) != _timing(new):
            join_waves(new, state, view.now)
        state.variant = name
        self.events.tell("rts.ai.variant", name=name or None)
        return self.succeed("{} is now in force", name or "the plan itself")


class Play(Each):
    """Holds the steps of the variant that is in force. Each is compiled when it is first played."""

    state = STATE.read()
    tree = TREE.write()

    def __init__(self, steps: Callable[[str], Iterable[Behaviour]], shown: str) -> None:
        super().__init__("Play", steps(shown))
        self.steps, self._shown, self._compiled = steps, shown, {shown: self.children}

    def tick(self) -> Iterator[Behaviour]:
        if (variant := self.state.variant) != self._shown:
            if variant not in self._compiled:
                self._compiled[variant] = list(self.steps(variant))
                for step in self._compiled[variant]:
                    self.tree.add(step)
            self._shown = variant
            self.set_children(self._compiled[variant])
        self.reason = "{}", (variant or "the plan itself",)
        yield from super().tick()
