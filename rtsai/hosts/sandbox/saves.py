"""The world as plain JSON data, and back."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from rtsai.core.errors import SaveError
from rtsai.core.saves import damaged, digest, seal, unseal
from rtsai.hosts.sandbox.ground import Grid, Plot
from rtsai.hosts.sandbox.rules import Building
from rtsai.hosts.sandbox.state import State
from rtsai.hosts.sandbox.world import World

KIND, FORMAT = "sandbox", 1


@frozen
class _Save:
    game: dict[str, str]
    """A digest of each thing that the state has no meaning without."""
    world: State


def saved(world: World) -> dict[str, Any]:
    return seal(KIND, FORMAT, _Save(_game(world), world.state()))


def restored(data: Mapping[str, Any], like: World) -> World:
    """The saved world, in the game of another."""
    save = unseal(KIND, FORMAT, _Save, data)
    if other := [part for part, mark in _game(like).items() if save.game.get(part) != mark]:
        raise SaveError(f"the save is of another game: it differs in {' and '.join(other)}")
    if not (_is_map(save.world.rows) and _fits(save.world, like)):
        raise damaged("its world does not fit its map and rules")
    return World(like.rules, like.teams, like.seed, like.fog, save.world)


def _is_map(rows: Sequence[str]) -> bool:
    return all(rows) and len(set(map(len, rows))) == 1 and set("".join(rows)) <= set(".#~")


def _fits(state: State, like: World) -> bool:
    """Whether all that it names is in the game, and all that it places is on its map."""
    grid, products = Grid(len(state.rows[0]), len(state.rows)), {*like.kinds, *like.technologies}
    sizes = {id: kind.size if isinstance(kind, Building) else 1 for id, kind in like.kinds.items()}
    carriers = {kind.id for kind in like.rules.bodies() if kind.carries}
    transports = {thing.id for thing in state.things if thing.type in carriers}
    return (
        len(state.players) == len(like.teams)
        and all(
            player.stock.keys() == like.items.keys()
            and like.technologies.keys() >= set(player.researched)
            and grid.holds(Plot(*player.start))
            for player in state.players
        )
        and len({thing.id for thing in state.things}) == len(state.things)
        and all(
            thing.type in sizes
            and 0 <= thing.seat < len(like.teams)
            and grid.holds(Plot(thing.x, thing.z, sizes[thing.type]))
            and grid.holds(Plot(*thing.post))
            and thing.item in (None, *like.items)
            and thing.aboard in (None, *transports.difference([thing.id]))
            and products.issuperset(thing.queue)
            for thing in state.things
        )
        and all(grid.holds(Plot(flag.x, flag.z)) for flag in state.flags)
        and all(grid.holds(Plot(*slot)) for slot in state.slots)
        and all(d.item in like.items and d.size > 0 and grid.holds(d) for d in state.deposits)
    )


def _game(world: World) -> dict[str, str]:
    parts = {"rules": world.rules, "seats": world.teams, "seed": world.seed, "fog": world.fog}
    return {name: digest(part) for name, part in parts.items()}
