"""A plan as the text of its file. A change to a field touches only that field's letters."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rtsai.core.errors import RtsaiError
from rtsai.core.located import FieldPath, locate
from rtsai.core.reader import read
from rtsai.lab.documents.nodes import STOCK, stock_yaml
from rtsai.lab.documents.readable import Speller, spelled
from rtsai.lab.documents.splicing import Excerpt, YamlText
from rtsai.lab.documents.yamltext import comment, entry
from rtsai.lab.editing.origins import fields_behind
from rtsai.lab.editing.outline import Node
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.tree.document import TreeNode
from rtsai.skirmish.tree.registry import NodeType


@frozen
class PlanText:
    """Each change gives a new one. Paths start at the plan, as in `("waves", 0, "size")`.

    What the plan only inherits is first written out in it, so no other file is ever changed.
    """

    file: Path
    text: YamlText
    at: FieldPath
    """Where the plan or the layer is in the text."""
    plan: Plan
    """As it plays, with its layers and mods."""
    base: Plan
    """Without its own `scale` and `add`, and without what is laid over it."""
    outline: Node
    kinds: Mapping[str, NodeType]

    def value(self, path: FieldPath) -> Any:
        """As it is written or inherited, or None."""
        return self.holding(path).text.data((*self.at, *path))

    def set(self, path: FieldPath, value: Any) -> "PlanText":
        return self._with(self.holding(path).text.set((*self.at, *path), value))

    def clear(self, path: FieldPath) -> "PlanText":
        """A field goes back to what it inherits, and one that is inherited to its default."""
        if not path[1:] and not self.text.span((*self.at, *path)):
            return self if self.value(path) is None else self.set(path, None)
        return self.remove(path)

    def insert(self, path: FieldPath, index: int, value: Any) -> "PlanText":
        return self._with(self.holding(path).text.insert((*self.at, *path), index, value))

    def replace(self, path: FieldPath, value: Any) -> "PlanText":
        return self._with(self.holding(path).text.replace((*self.at, *path), value))

    def remove(self, path: FieldPath, and_above: bool = False) -> "PlanText":
        return self._with(self.holding(path).text.remove((*self.at, *path), and_above))

    def excerpt(self, path: FieldPath) -> Excerpt:
        return self.holding(path).text.excerpt((*self.at, *path))

    def holds(self, path: FieldPath) -> bool:
        """Whether the text has the field or the subtree that a path leads into."""
        own = self.text.data(self.at)
        if path[0] == "trees" and path[1:]:
            return path[1] in (self.text.data((*self.at, "trees")) or {})
        return bool(locate(own).get(path[0]))

    def holding(self, path: FieldPath) -> "PlanText":
        """With that field or subtree written out, if the plan has it from anywhere."""
        if self.holds(path):
            return self
        if path[0] == "trees" and path[1:]:
            name = str(path[1])
            return self._with(self.text.insert((*self.at, "trees"), name, self._subtree(name)))
        if (inherited := spelled(self.base).get(str(path[0]))) is None:
            return self
        every_one = inherited == [{}]  # As `abilities: true` is read.
        return self._with(self.text.insert(self.at, path[0], every_one or inherited))

    def _subtree(self, name: str) -> Any:
        if name in self.plan.trees:
            return self.base.trees.get(name, self.plan.trees[name])
        if name in STOCK:
            lines = [line.removeprefix("  ") for line in stock_yaml(name).splitlines()]
            return Excerpt(STOCK[name].body.data(), [*comment(STOCK[name].about), *lines])
        if not (part := self.outline.find(("trees", name))):
            raise RtsaiError(f"the plan has no subtree {name!r}")
        own = {n: kind for n, kind in self.kinds.items() if n not in self.plan.trees or n in STOCK}
        body = Speller(own).data(read(TreeNode, part.doc.without("name")), TreeNode)
        body = {"each": body.get("each", [])}
        remark = (
            f"Written out from the shorthand. It does not follow {followed_by(part, self.plan)}."
        )
        return Excerpt(body, [*comment(remark), *entry(name, body)])

    def _with(self, text: YamlText) -> "PlanText":
        return evolve(self, text=text)


def followed_by(part: Node, plan: Plan) -> str:
    """The fields that shape a part of the shorthand until it is written out."""
    paths = (path for node in part.walk() if node.derived for path in fields_behind(node, plan))
    keys = dict.fromkeys(str(path[0]) for path in paths)
    said = [key for key in keys if key in plan.document()]
    return ", ".join(said) or "the fields"
