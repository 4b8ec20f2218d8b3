"""The syntax of a tree. The keys of the leaves are the settings of the nodes that they name."""

from collections.abc import Iterator
from typing import Any

import attrs
from attrs import evolve, frozen

from rtsai.core.lazy import lazy
from rtsai.core.located import Faults, FieldPath
from rtsai.core.reader import optional_of
from rtsai.core.settings import Seconds, Setting, fields_of, setting
from rtsai.skirmish.army.recruiting import Recruitment
from rtsai.skirmish.army.targets import AttackStyle
from rtsai.skirmish.settings import Conditions, conditions, listed, timed
from rtsai.skirmish.tree.registry import VERBS
from rtsai.skirmish.view.places import Place

BRANCHES = ("sequence", "selector", "each", "random", "do")
MOST_CHILDREN = 1000
STYLE = tuple(field.key for field in fields_of(AttackStyle))
"""The keys that a branch hands down to the attacks within it."""


def _children(description: str) -> Any:
    return setting(description, default=None, one_or_more=True, most=MOST_CHILDREN)


def _with_the_keys_of_leaves(cls: type) -> type:
    """Give a class each setting of each node that has a key, as one that may be left out."""
    for verb, kind in VERBS.items():
        for field in fields_of(kind.settings):
            if field.name not in cls.__annotations__:
                about = f"With `{verb}`: {field.setting.description}"
                described = evolve(
                    field.setting, description=kind.about if field.key == verb else about
                )
                optional = attrs.field(default=None, kw_only=True, metadata={Setting: described})
                cls.__annotations__[field.name] = (optional_of(field.type) or field.type) | None
                setattr(cls, field.name, optional)
    return cls


@frozen(slots=False)
@_with_the_keys_of_leaves
class TreeNode:
    """A node of a tree: one branch or leaf, with any of the keys that may stand on every node."""

    sequence: "tuple[TreeNode, ...] | None" = _children(
        "Run these in order, until one does not succeed."
    )
    selector: "tuple[TreeNode, ...] | None" = _children(
        "At each think, run the first that does not fail."
    )
    each: "tuple[TreeNode, ...] | None" = _children("Run all of these, whatever the others return.")
    random: "tuple[TreeNode, ...] | None" = _children("Run one of these, which the seed draws.")
    do: "tuple[TreeNode, ...] | None" = _children("The same as `sequence`.")
    inverted: "TreeNode | None" = setting(
        "Succeed if this fails, and fail if it succeeds.", default=None, key="not"
    )
    squad: "SquadPlan | None" = setting("Form a squad and lead it.", default=None)
    use: str | None = setting(
        "Run the registered node or the subtree of this name.", default=None, names="node"
    )
    settings: dict[str, Any] = setting("With `use`: its settings.", factory=dict, key="with")

    when: Conditions = conditions("It fails unless these hold. Alone, it is a test.")
    start: Conditions = conditions("It begins only when these hold, and then goes on regardless.")
    until: Conditions = conditions("It succeeds as soon as these hold.")
    seconds: Seconds | None = timed("It succeeds after this long.", default=None, key="for")
    cooldown: Seconds | None = timed(
        "After it has succeeded, it fails for this long.", default=None
    )
    once: bool = setting("After it has succeeded, it is passed over for good.", default=False)
    weight: float = setting("Its chance, as a child of `random`.", default=1.0, minimum=0)
    name: str = setting("What pictures call it.", default="")
    id: str = setting("Nodes of one id share what they remember, in whichever branch.", default="")
    enabled: bool = setting("With `false`, it is left out of the tree.", default=True)

    @lazy
    def given(self) -> dict[str, Any]:
        """The keys that say what kind of node it is, and the leaves' settings."""
        written = {f.key: value for f in _OPTIONAL if (value := getattr(self, f.name)) is not None}
        filled = {key: value for key, value in written.items() if value != () or key in STYLE}
        return filled if filled.keys() & _KINDS else written  # An empty list may stand alone.

    @lazy
    def verb(self) -> str:
        return next((key for key in self.given if key in _KINDS), "when")

    @property
    def children(self) -> "tuple[TreeNode, ...]":
        return self.sequence or self.selector or self.each or self.random or self.do or ()

    def walk(self, path: FieldPath = ()) -> Iterator[tuple[FieldPath, "TreeNode"]]:
        """Itself and each node within it, in the order written, after its path."""
        yield path, self
        for index, child in enumerate(self.children):
            yield from child.walk((*path, self.verb, index))
        if self.inverted:
            yield from self.inverted.walk((*path, "not"))

    def problems(self) -> Faults:
        given = self.given
        kinds = [key for key in given if key in _KINDS]
        if not (kinds or self.when):
            yield (), f"a node needs one of {', '.join(_KINDS)}, or a `when`"
        elif kinds[1:]:
            yield (kinds[1],), f"a node does one thing; list `{kinds[0]}` and `{kinds[1]}` as two"
        if self.settings and not self.use:
            yield ("with",), "belongs with `use`"
        for key in (key for key in given if key not in _KINDS):
            owners = [verb for verb, kind in VERBS.items() if key in kind.keys]
            handed_down = key in STYLE and self.verb not in (*VERBS, "when")
            if self.verb not in owners and not handed_down and given[key] != ():
                yield (key,), f"belongs with `{'` or `'.join(owners)}`"
        if (kind := VERBS.get(self.verb)) and hasattr(kind.settings, "problems"):
            own = {f.name: given[f.key] for f in fields_of(kind.settings) if f.key in given}
            yield from kind.settings(**own).problems()


@frozen
class SquadPlan(Recruitment):
    """Units that act together. Waves and strikes never take them."""

    do: tuple[TreeNode, ...] = listed(
        "Its tree. A list is done in order, and after it the units are free.", one_or_more=True
    )
    muster: TreeNode | None = setting(
        "In place of `units` and `when`: the nodes that form such squads, such as `WaveGate`.",
        default=None,
    )

    def tasks(self) -> Iterator[tuple[FieldPath, TreeNode]]:
        return (each for index, task in enumerate(self.do) for each in task.walk(("do", index)))

    def first_place(self) -> Place | None:
        for _, task in self.tasks():
            place = task.given.get(task.verb)
            if task.verb == "scout" and isinstance(place, str):
                return Place(name=place)
            if task.verb in ("move", "attack", "hold", "patrol"):
                return place if isinstance(place, Place) else task.given["patrol"][0]
        return None

    def problems(self) -> Faults:
        yield from Recruitment.problems(self)
        if not self.do:
            yield ("do",), "needs a task"
        for field in fields_of(Recruitment)[1:] if self.muster else ():
            if getattr(self, field.name) != field.default:
                yield (field.key,), "has no meaning beside `muster`, which forms the squads"


_KINDS = (*VERBS, "use", "squad", *BRANCHES, "not")
_OPTIONAL = [
    f for f in fields_of(TreeNode) if f.default is None and f.key not in ("for", "cooldown")
]
