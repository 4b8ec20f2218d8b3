"""A plan's tree as its documents have it, with each node's home in the plan's file.

Unlike the tree that plays, it has the nodes that are switched off, and each squad's tree once.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import Factory, define

from rtsai.core.located import FieldPath, Located, fold, locate
from rtsai.core.scalars import BOOLEANS
from rtsai.skirmish.plan.expansion import parts_in
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.shorthand import ECONOMY, Writer, choosing
from rtsai.skirmish.plan.variants import VariedPlans, document_of
from rtsai.skirmish.tree.document import BRANCHES
from rtsai.skirmish.tree.registry import GAMES, OURS, VERBS, NodeType
from rtsai.skirmish.tree.subtrees import Subtrees

CHOOSING = "choosing"
"""In place of a home, for the nodes of the triggers, openings and stances, which never move."""


@define(eq=False)
class Node:
    home: FieldPath
    """Where it stands in the plan, or would if its stock subtree or its part were written out."""
    path: FieldPath
    """That of its blueprint."""
    doc: Located
    parent: "Node | None" = None
    children: "list[Node]" = Factory(list)
    kind: NodeType | None = None
    subtree: str = ""
    """The subtree that it uses, whose root is its only child."""
    derived: bool = False
    """Whether shorthand stands for it."""
    entry: FieldPath | None = None
    """For a squad of the shorthand, its entry of `squads`."""
    variants: tuple[FieldPath, ...] = ()
    """The stance and the opening whose version of the shorthand it is in."""

    def walk(self) -> "Iterator[Node]":
        yield self
        for child in self.children:
            yield from child.walk()

    def lineage(self) -> "Iterator[Node]":
        """Itself and then those above it."""
        yield self
        yield from self.parent.lineage() if self.parent else ()

    def find(self, home: FieldPath) -> "Node | None":
        return next((node for node in self.walk() if home in (node.home, node.entry)), None)

    @property
    def branch(self) -> str:
        """The key of its list of children, if it is a branch."""
        return next((key for key in BRANCHES if self.doc.get(key)), "")

    @property
    def is_part(self) -> bool:
        """Whether it is one of the parts into which shorthand falls."""
        return bool(self.parent and not self.parent.parent and self.home[0] == "trees")

    @property
    def is_off(self) -> bool:
        return BOOLEANS.get(str(self.doc.at("enabled").value).casefold()) is False

    @property
    def list_home(self) -> FieldPath | None:
        """The list that a node which is added to it goes in."""
        if self.subtree:
            return self.children[0].list_home if self.children else None
        if self.doc.get("squad"):
            return (*(self.entry or (*self.home, "squad")), "do")
        if isinstance(self.doc.value, list):
            return self.home
        return (*self.home, self.branch) if self.branch else None


def outline_of(plan: Plan, kinds: Mapping[str, NodeType]) -> Node:
    """The root stands for the plan itself. `kinds` are the nodes that `use` may name."""
    root, maker = Node((), (), Located({})), _Outliner(plan, kinds)
    taken = [name for name, kind in kinds.items() if kind.group == GAMES]
    writer, at = Writer(plan, taken), ("tree", "each")
    for index, doc in enumerate(choosing(plan, writer)):
        maker.add(root, doc, (CHOOSING, index), (*at, index), derived=True)
    if tree := writer.field("tree"):
        maker.add(root, tree, ("tree",), ("tree",))
        return root
    count = len(root.children)
    for name, nodes in parts_in(VariedPlans(plan), taken):
        home, path = ("trees", name), (*at, count)
        if name in plan.trees:
            maker.add(root, locate(plan.trees[name]), home, home).path = path
        elif name == ECONOMY:
            maker.add(root, nodes[0], home, path, derived=True)
        else:
            part = Node(home, (), Located({"each": Located(nodes)}), root, derived=True)
            root.children.append(part)
            for index, doc in enumerate(nodes):
                maker.add(part, doc, (*home, "each", index), (*at, count + index), derived=True)
        count += len(nodes)
    return root


def home_of_field(plan: Plan, variants: tuple[FieldPath, ...], path: FieldPath) -> FieldPath:
    """A field is that of the first of these variants which sets it, or else the plan's."""
    changes = {where: variant.changes for where, variant in plan.variants()}
    setting = (where for where in variants if path[0] in changes[where])  # type: ignore[index]
    return next(((*where, "set", *path) for where in setting), path)


def entries_of(value: Any) -> list[Any]:
    """A list's only entry may stand alone."""
    return value if isinstance(value, list) else [] if value is None else [value]


class _Outliner:
    def __init__(self, plan: Plan, kinds: Mapping[str, NodeType]) -> None:
        self._plan, self._subtrees = plan, Subtrees.of(document_of(plan))
        self._kinds = {fold(name): kind for name, kind in kinds.items()}

    def add(
        self, parent: Node, doc: Located, home: FieldPath, path: FieldPath, derived: bool = False
    ) -> Node:
        node = Node(home, doc.path or path, doc, parent, derived=derived, variants=parent.variants)
        parent.children.append(node)
        if derived and parent.doc.at("name").value == "ByVariant" and doc.get("when"):
            field, name = (doc.at("when", 0, key).value for key in ("var", "value"))
            own = (at for at, v in self._plan.variants() if (at[0], v.name) == (f"{field}s", name))
            node.variants = (*parent.variants, *own)
        if isinstance(doc.value, list):
            self._add_all(node, doc, home, (*node.path, "sequence"), derived)
        elif branch := node.branch:
            self._add_all(node, doc.at(branch), (*home, branch), (*node.path, branch), derived)
        elif inner := doc.get("not"):
            self.add(node, inner, (*home, "not"), (*node.path, "not"), derived)
        elif squad := doc.get("squad"):
            self._add_squad(node, squad)
        else:
            self._add_subtree(node)
        return node

    def _add_all(
        self, parent: Node, docs: Located, home: FieldPath, path: FieldPath, derived: bool
    ) -> None:
        is_many = isinstance(docs.value, list)
        for index, doc in enumerate(
            docs.value if is_many else [docs] * isinstance(docs.value, dict)
        ):
            self.add(parent, doc, (*home, index), (*path, index), derived)

    def _add_squad(self, node: Node, squad: Located) -> None:
        if node.derived and squad.path:
            node.entry = home_of_field(self._plan, node.variants, squad.path)
        home, path = node.entry or (*node.home, "squad"), squad.path or (*node.path, "squad")
        derived = node.derived and not node.entry
        if muster := squad.get("muster"):
            self.add(node, muster, (*home, "muster"), (*path, "muster"), derived)
        self._add_all(node, squad.at("do"), (*home, "do"), (*path, "do"), derived)

    def _add_subtree(self, node: Node) -> None:
        """As the resolver does: a name means the plan's subtree, unless this is within that."""
        name, subtrees = str(node.doc.at("use").value or ""), self._subtrees
        within = {each.home[1] for each in node.lineage() if each.home[:1] == ("trees",)}
        in_stock = node.home[0] == "trees" and not node.derived and node.home[1] not in subtrees.own
        own = name if subtrees.has(name) and not in_stock and name not in within else None
        if own is None:
            verbs = (kind for key, kind in VERBS.items() if node.doc.get(key))
            named = self._kinds.get(fold(name)) or self._kinds.get(fold(name.removeprefix(OURS)))
            node.kind = named if name else next(verbs, None)
            if not node.kind or node.kind.make:
                return
            own = subtrees.replacing.get(node.kind.name)
        if own is None and node.kind:
            node.subtree = node.kind.name
            self.add(node, node.kind.body, ("trees", node.subtree), node.path)
        elif own and own not in within:
            node.subtree = own
            self.add(node, subtrees.own[own], ("trees", own), ("trees", own))
