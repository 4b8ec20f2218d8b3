"""The world as plain JSON data, and back."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from rtsai.core.errors import SaveError
from rtsai.core.saves import digest, seal, unseal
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
    return World(like.rules, like.teams, like.seed, like.fog, save.world)


def _game(world: World) -> dict[str, str]:
    parts = {"rules": world.rules, "seats": world.teams, "seed": world.seed, "fog": world.fog}
    return {name: digest(part) for name, part in parts.items()}
