"""Choosing an opening and a stance. Branches follow the choice with `when: opening == NAME`."""

from collections.abc import Callable, Iterable, Iterator

from attrs import Factory, define, frozen
from py_trees.behaviour import Behaviour

from rtsai.core.settings import setting
from rtsai.core.tree import TREE
from rtsai.skirmish.nodes import (
    EVENTS,
    STATE,
    VARIABLES,
    Blueprint,
    PlanBranch,
    PlanLeaf,
    PlanNode,
    Variable,
)
from rtsai.skirmish.settings import Conditions, conditions, listed, not_blank
from rtsai.skirmish.tree.branches import Selector
from rtsai.skirmish.tree.decorators import When

JOINT = "+"


@frozen(slots=False)
class Choice:
    """An opening that may be chosen."""

    name: str = setting("What the tree and the reports call it.", convert=not_blank)
    when: Conditions = conditions("It can be chosen only if these hold.")
    weight: float | None = setting(
        "If the first possible opening has a weight, the seed picks among all such openings.",
        default=None,
        minimum=0.001,
    )
    until: Conditions = conditions("Once these hold, it ends permanently and another is chosen.")


@define
class Variants:
    opening: str | None = None
    """Empty for none, and None until that has been chosen."""
    past_openings: list[str] = Factory(list)
    stance: str = ""
    in_force: str = ""
    """The stance, the opening, or both as `opening+stance`."""

    @property
    def played_opening(self) -> str:
        return "" if self.stance and self.in_force == self.stance else self.opening or ""


class ChooseOpening(PlanLeaf):
    """Chooses an opening at the first think, and another whenever that one is over."""

    variables = VARIABLES.read()
    offers = (
        Variable(
            "opening",
            "The name of the opening, unless a stance has taken its place.",
            lambda board: STATE(board).record(Variants).played_opening,
            object,
        ),
    )

    @frozen
    class Settings:
        openings: tuple[Choice, ...] = listed("It takes the first whose conditions hold.")

    settings: Settings

    def label(self) -> str:
        return "ChooseOpening"

    def act(self) -> bool:
        memory, unmet = self.state.record(Variants), self.variables.unmet
        current = next((o for o in self.settings.openings if o.name == memory.opening), None)
        if current and current.until and not unmet(current.until):
            memory.past_openings.append(current.name)
            current = None
        if current is None and memory.opening != "":
            memory.opening = self._choose(memory.past_openings)
        return self.succeed("{}", memory.opening or "none")

    def _choose(self, past: list[str]) -> str:
        unmet = self.variables.unmet
        possible = [
            opening
            for opening in self.settings.openings
            if opening.name not in past and not unmet(opening.when)
            if not opening.until or unmet(opening.until)
        ]
        if not possible or possible[0].weight is None:
            return possible[0].name if possible else ""
        return self.state.dice.roulette(possible, [each.weight or 0 for each in possible]).name


class TakeStance(PlanLeaf):
    """Puts a stance in force, or none, and tells the game when the variant has changed."""

    events = EVENTS.write()
    offers = (
        Variable(
            "stance",
            "The name of the stance.",
            lambda board: STATE(board).record(Variants).stance,
            object,
        ),
    )

    @frozen
    class Settings:
        name: str = setting("The stance. Without it, there is none.", default="")
        layer: bool = setting("Whether the opening goes on beneath it.", default=False)

    settings: Settings

    def act(self) -> bool:
        memory, stance = self.state.record(Variants), self.settings.name
        opening = memory.opening if self.settings.layer or not stance else ""
        name, memory.stance = JOINT.join(filter(None, [opening, stance])), stance
        if name != memory.in_force:
            memory.in_force = name
            self.events.tell("rts.ai.variant", name=name or None)
        return self.succeed("{} is in force", name or "the plan itself")


class ByVariant(Selector):
    """Chooses among the versions of a part of the tree. Each but the last has a `when`."""

    internal = True
    variables = VARIABLES.read()

    def in_force(self) -> list[Behaviour]:
        versions = zip(self.children, self.blueprint.children, strict=True)
        unmet = self.variables.unmet
        return [node for node, b in versions if not (b.kind is When and unmet(b.settings))][:1]


class Play(PlanBranch):
    """Holds the steps of the variant that is in force, where they cannot be branches of one tree.

    Each is built when it is first played. Its blueprint's children are all that were checked.
    """

    internal = True
    tree = TREE.write()
    settings: Callable[[str], list[Blueprint]]

    def parts(self) -> Iterable[Behaviour]:
        self._built = {"": [step.build() for step in self.settings("")]}
        return self._built[""]

    def in_force(self) -> list[Behaviour]:
        name = self.state.record(Variants).in_force
        if name not in self._built:
            self._built[name] = [step.build() for step in self.settings(name)]
            for step in self._built[name]:
                self.tree.add(step)
        self.reason = "{}", (name or "the plan itself",)
        return self._built[name]

    def tick(self) -> Iterator[Behaviour]:
        self.set_children(self.in_force())
        yield from super().tick()


def nodes_in_force(node: Behaviour) -> Iterator[PlanNode]:
    """Those of a faction's own tree, without the versions for other variants."""
    if isinstance(node, PlanNode) and not node.blueprint.in_squad:
        yield node
        for child in node.in_force() if isinstance(node, ByVariant | Play) else node.children:
            yield from nodes_in_force(child)
