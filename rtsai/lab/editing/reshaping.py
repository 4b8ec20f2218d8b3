"""Adding, moving, switching and removing nodes. Each gives the new text and the node's new home."""

from typing import Any, Literal

from rtsai.core.errors import RtsaiError
from rtsai.core.located import FieldPath
from rtsai.lab.editing.outline import CHOOSING, Node, entries_of
from rtsai.lab.editing.plan_text import PlanText
from rtsai.skirmish.plan.shorthand import ARMY, SQUADS

Way = Literal["up", "down", "in", "out"]
Reshaped = tuple[PlanText, FieldPath]
Slot = tuple[FieldPath, int]
"""A list, and an index in it."""

_OF_A_SUBTREE = ("takes", "about")


def add(text: PlanText, node: Node, new: dict[str, Any], inside: bool) -> Reshaped:
    """After a node, or as its last child."""
    at_the_top = all(each.derived or not each.home for each in node.lineage())
    if [*new] == ["squad"] and at_the_top and not text.plan.tree and SQUADS not in text.plan.trees:
        path, index = (
            (node.entry[:-1], int(node.entry[-1]) + 1) if node.entry else (("squads",), None)
        )
        index = len(entries_of(text.value(path))) if index is None else index
        return text.insert(path, index, new["squad"]), (*path, index)
    if not node.home:
        node, inside = _movable(node.find(("tree",)) or node.find(("trees", ARMY)) or node), True
    if inside or not isinstance(_movable(node).home[-1], int):
        if not (own := node.list_home):
            return _add_beside(text, node, new)
        path, index = own, len(entries_of(text.value(own)))
    else:
        path, index = _slot(node, 1)
    return text.insert(path, index, new), (*path, index)


def _add_beside(text: PlanText, node: Node, new: dict[str, Any]) -> Reshaped:
    """A node that is in no list gets a branch round it."""
    if isinstance(node.home[-1], int):
        path, index = _slot(node, 1)
        return text.insert(path, index, new), (*path, index)
    branch = "sequence" if any(each.doc.get("squad") for each in [*node.lineage()][1:]) else "each"
    old = text.value(node.home)
    kept = {key: old.pop(key) for key in _OF_A_SUBTREE if key in old}
    return text.replace(node.home, kept | {branch: [old, new]}), (*node.home, branch, 1)


def remove(text: PlanText, node: Node) -> Reshaped:
    home, parent = _movable(node).entry or node.home, node.parent or node
    if node.is_part and node.derived:
        return text.set((*home, "each"), []), home
    if home == ("tree",):
        return text.replace(home, {"each": []}), ()
    if node.is_part:
        return text.remove(home), ()
    if not isinstance(home[-1], int):
        raise RtsaiError(f"`{home[-1]}` needs this node; remove the one above it")
    return text.remove(home), parent.home


def switch(text: PlanText, node: Node) -> Reshaped:
    """Off, or on again."""
    path = (*_movable(node).home, "enabled")
    return text.remove(path) if node.is_off else text.set(path, False), node.home


def move(text: PlanText, node: Node, way: Way) -> Reshaped:
    """Past a neighbour, into the branch above it, or out of its own. Its comments go with it."""
    if not isinstance(_movable(node).home[-1], int):
        raise RtsaiError("it is in no list, so it has nowhere to go")
    as_entry = node.entry and way in ("up", "down")
    source = node.entry if node.entry and as_entry else node.home
    path, index = _destination(text, node, way)
    path = source[:-1] if as_entry and path == node.home[:-1] else path
    source = source if path == source[:-1] else node.home
    text = text.holding(path)
    excerpt, text = text.excerpt(source), text.remove(source, and_above=True)
    # What stood after it in its list has moved up by one.
    goal, depth = [*path, index], len(source) - 1
    if tuple(goal[:depth]) == source[:-1] and int(goal[depth]) > int(source[-1]):
        goal[depth] = int(goal[depth]) - 1
    return text.insert(tuple(goal[:-1]), int(goal[-1]), excerpt), tuple(goal)


def _destination(text: PlanText, node: Node, way: Way) -> Slot:
    parent = node.parent or node
    siblings = [each for each in parent.children if each.home[:-1] == node.home[:-1]]
    position, after = siblings.index(node), int(way == "down")
    if way == "out":
        outer = next((each for each in parent.lineage() if each.home[2:]), None)
        if parent.is_part or not (outer and isinstance(outer.home[-1], int)):
            raise RtsaiError("it is in no branch that it could leave")
        return _slot(outer, 1)
    if way == "in":
        if not (position and (path := siblings[position - 1].list_home)):
            raise RtsaiError("there is no branch right above it")
        return path, len(entries_of(text.value(path)))
    if 0 <= position + 2 * after - 1 < len(siblings):
        return _slot(siblings[position + 2 * after - 1], after)
    parts = [each for each in (parent.parent or parent).children if each.is_part and each.children]
    beyond = parts.index(parent) + 2 * after - 1 if parent.is_part else -1
    if not 0 <= beyond < len(parts):
        raise RtsaiError(f"it is the {'last' if after else 'first'} in its branch")
    return _slot(parts[beyond].children[0 if after else -1], after)


def _slot(node: Node, offset: int) -> Slot:
    return node.home[:-1], int(node.home[-1]) + offset


def _movable(node: Node) -> Node:
    if not node.home or node.home[0] == CHOOSING:
        what = "the plan itself" if not node.home else "made by the triggers, openings or stances"
        raise RtsaiError(f"this is {what}, and stays where it is")
    return node
