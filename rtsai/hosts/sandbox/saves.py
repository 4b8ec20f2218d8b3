"""The world as plain JSON data, and back."""

from collections.abc import Mapping
from typing import Any

from cattrs import BaseValidationError, transform_error
from cattrs.preconf.json import make_converter

from rtsai.core.errors import SaveError
from rtsai.hosts.sandbox.ground import Plot
from rtsai.hosts.sandbox.state import State
from rtsai.hosts.sandbox.world import World

_converter = make_converter(forbid_extra_keys=True)
_converter.register_unstructure_hook(float, float)
_converter.register_unstructure_hook_func(
    lambda kind: getattr(kind, "__origin__", None) is tuple, list
)


def saved(world: World) -> dict[str, Any]:
    data: dict[str, Any] = _converter.unstructure(world.state())
    return data


def restored(data: Mapping[str, Any], like: World) -> World:
    """The saved world, under the rules and seats of another."""
    try:
        state = _converter.structure(data, State)
    except (BaseValidationError, TypeError, AttributeError) as error:
        raise SaveError(f"the saved world is damaged: {transform_error(error)[0]}") from error
    if fault := _fault(state, like):
        raise SaveError(f"the saved world is damaged, or is not of this game: {fault}")
    return World(like.rules, like.teams, like.seed, like.fog, state)


def _fault(state: State, like: World) -> str | None:
    if len(state.players) != len(like.players):
        return f"it has {len(state.players)} factions, not {len(like.players)}"
    if [len(row) for row in state.rows] != [len(row) for row in like.rows]:
        return "its map is of another size"
    if set("".join(state.rows)) - set(".#"):
        return "its map has unknown marks"
    for player in state.players:
        if player.stock.keys() != like.items.keys():
            return "it has other items"
        if not like.technologies.keys() >= set(player.researched):
            return "it has other technologies"
    ids = {thing.id for thing in state.things}
    if len(ids) < len(state.things) or max(ids, default=0) > state.ids:
        return "an id is used twice"
    for thing in state.things:
        kind = like.kinds.get(thing.type)
        if not (
            kind
            and thing.seat in range(len(state.players))
            and like.grid.holds(Plot(thing.x, thing.z, getattr(kind, "size", 1)))
            and like.grid.holds(Plot(*thing.post))
            and set(thing.queue) <= set(kind.makes)
            and (thing.due is None or thing.queue or thing.order == "gather")
            and (thing.item in like.items or not (thing.item or thing.load))
            and (thing.target in ids or thing.order not in ("attack", "build", "repair"))
        ):
            return f"{thing.type} {thing.id} cannot be as it is described"
    for node in state.deposits:
        if node.item not in like.items or node.size < 1 or not like.grid.holds(node):
            return f"node {node.id} cannot be as it is described"
    return None
