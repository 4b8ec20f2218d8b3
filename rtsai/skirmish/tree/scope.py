"""What a node of a document takes from those round it, and whether it may stand there."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from py_trees.behaviour import Behaviour

from rtsai.core.conditions import comparisons
from rtsai.core.located import FieldPath, Located, Problem, SourceLocation
from rtsai.core.nodes import FAILURE, SUCCESS
from rtsai.core.reader import Names
from rtsai.core.saves import digest
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.economy.timeline import TIMELINE
from rtsai.skirmish.nodes import SQUAD, Blueprint
from rtsai.skirmish.tree.decorators import Cooldown, Decorator, For, Once, Start, Until, When
from rtsai.skirmish.tree.document import SquadPlan, TreeNode
from rtsai.skirmish.tree.game_nodes import GAMES_SLOT
from rtsai.skirmish.tree.registry import BUILT_IN, GAMES, NodeType


class Use(NamedTuple):
    """Where a designer has placed a node."""

    name: str
    place: SourceLocation
    path: FieldPath


class Scope(NamedTuple):
    path: FieldPath
    given: set[str]
    """The keys that the nodes before it put on the blackboard."""
    slots: Counter[str]
    """How often each name has been taken."""
    prefix: str = ""
    task: str = ""
    style: Mapping[str, Located] = {}
    """What holds for attacks."""
    within: tuple[str, ...] = ()
    """The plan's subtrees that are being written out."""
    stock: Use | None = None
    """Within a stock subtree, the node that is blamed for it."""
    choosing: bool = False
    """Whether its parent goes on to the next child when one fails."""
    depth: int = 0

    @classmethod
    def at_the_root(cls) -> "Scope":
        return cls(("tree",), {TIMELINE.name}, Counter())

    @property
    def in_squad(self) -> bool:
        return SQUAD.name in self.given

    def down(self, *steps: str | int) -> "Scope":
        return self._replace(path=(*self.path, *steps))

    def for_muster(self) -> "Scope":
        """What is given there, or in a squad's tree, is of no use to the nodes after the squad."""
        return self._replace(given=self.given | {MUSTER.name})

    def for_squad(self) -> "Scope":
        given = self.given - _OF_A_MUSTER | {SQUAD.name}
        return self._replace(given=given, slots=Counter(), prefix="", task="", choosing=False)

    def slot(self, name: str) -> str:
        self.slots[name] += 1
        return f"{self.prefix}{name} {self.slots[name] - 1}"

    def slot_for(self, node: TreeNode) -> str:
        """It goes by what is written, so a node that is edited starts afresh and no other does."""
        return f"id {node.id}" if node.id else self.slot(digest(node)[:8])

    def slot_of(self, kind: NodeType, doc: TreeNode) -> str:
        """A faction's node goes by its name, so it keeps its memory when its settings change."""
        remembers = kind.memory or kind.group == GAMES or not kind.make
        if kind.key or (self.in_squad and remembers):
            return self.slot_for(doc)
        whose = GAMES_SLOT if kind.group == GAMES else ""
        return whose + doc.id if doc.id else self.slot(whose + kind.name)

    def blueprint(
        self, kind: Callable[[Blueprint], Behaviour], settings: Any, *children: Blueprint
    ) -> Blueprint:
        made = Blueprint(kind, settings, [*children], task=self.task, in_squad=self.in_squad)
        made.lasts = any(child.lasts for child in children)
        return made

    def decorated(self, bare: Blueprint, doc: TreeNode) -> Blueprint:
        """A node within the decorators that its keys stand for."""
        given = self.decorators_of(doc)
        lasts = bare.lasts or Until in given or For in given
        slot = bare.slot if self.in_squad or doc.squad else ""
        if not slot and (given.keys() - {When, Until} or (lasts and self.in_squad)):
            slot = self.slot_for(doc)
        found, bare.slot = bare, bare.slot or slot
        for kind, setting in given.items():
            found = self.blueprint(kind, setting, found)
            found.slot = f"{slot} {kind.__name__}" if kind.Memory else slot
            found.lasts, found.path, found.place = lasts, bare.path, bare.place
        return found

    def decorators_of(self, doc: TreeNode) -> dict[type[Decorator], object]:
        """From the inside out, each with its setting."""
        keys: dict[type[Decorator], object] = {
            Until: doc.until or None,
            For: doc.seconds,
            Start: doc.start or None,
            When: doc.when if doc.when and doc.verb != "when" else None,
            Cooldown: doc.cooldown,
            Once: (FAILURE if self.choosing else SUCCESS) if doc.once else None,
        }
        return {kind: setting for kind, setting in keys.items() if setting is not None}

    def misplaced(self, kind: NodeType, use: Use) -> list[Problem]:
        """Why a node cannot stand here, if it cannot."""
        lacking = kind.needs - self.given
        if SQUAD.name in lacking:
            cause = "can stand only in a squad's `do`"
        elif MUSTER.name in lacking:
            cause = "can stand only in a squad's `muster`"
        elif lacking:
            givers = (other.name for other in BUILT_IN.values() if min(lacking) in other.gives)
            cause = f"needs {' or '.join(givers)} before it"
        elif self.in_squad and getattr(kind.make, "for_the_faction", False):
            cause = "cannot stand in a squad's `do`"
        else:
            return []
        name, place, path = self.stock or use
        return [Problem(place, path, f"{name} {cause}")]

    def misread(self, doc: TreeNode | SquadPlan, at: Located, names: Names) -> Iterator[Problem]:
        """The variables of a squad that are read outside one. A map may have a place `squad`."""
        is_a_place = "squad" in names.get("place", ["squad"])
        of_a_squad = ("squad.",) if is_a_place else ("squad.", "near.squad.")
        for key in () if self.in_squad else ("when", "start", "until"):
            for condition in comparisons(getattr(doc, key, ())):
                for name in (name for name in condition.variables if name.startswith(of_a_squad)):
                    cause = f"{name} has a value only in a squad's `do`"
                    yield Problem(at.place_of(key), (*self.path, key), cause)


_OF_A_MUSTER = {MUSTER.name}.union(*(k.gives for k in BUILT_IN.values() if MUSTER.name in k.needs))
"""These are about a squad that is being formed, and not the one whose tree is ticked."""
