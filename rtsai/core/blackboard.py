"""A blackboard for each tree, with typed keys.

py_trees' own blackboard is shared by the whole process and never frees a client, so a game with
many trees would leak and cross its wires. A node here declares a key by holding it as a class
attribute, which is also its only way to the value:

    class SupplyShort(Leaf):
        view = VIEW.read()
        state = STATE.write()
"""

from typing import Any, Generic, TypeVar

T = TypeVar("T")


class NotGiven(KeyError):
    """No node has put this key on the blackboard."""


class Blackboard(dict[str, Any]):
    def __missing__(self, key: str) -> Any:
        raise NotGiven(key)


class Key(Generic[T]):
    """The name and type of one entry."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, board: Blackboard) -> T:
        """Its value, for code that is no node."""
        value: T = board[self.name]
        return value

    def read(self) -> "Port[T]":
        return Port(self.name, writes=False)

    def write(self) -> "Port[T]":
        """For a node that replaces the value, changes it in place or gives orders through it."""
        return Port(self.name, writes=True)

    def give(self) -> "Port[T]":
        """For the node that puts the value there, for the nodes after it."""
        return Port(self.name, writes=True, gives=True)


class Port(Generic[T]):
    """One node class's access to one key."""

    def __init__(self, key: str, *, writes: bool, gives: bool = False) -> None:
        self.key, self.writes, self.gives = key, writes, gives

    def __get__(self, node: Any, owner: type | None = None) -> T:
        return self if node is None else node.tree_values[self.key]  # type: ignore[return-value]

    def __set__(self, node: Any, value: T) -> None:
        if not self.writes:
            raise AttributeError(f"{node.name!r} has declared only that it reads {self.key!r}")
        node.tree_values[self.key] = value


def ports_of(kind: type) -> list[Port[Any]]:
    """The keys that a class of node has declared."""
    members = {name: v for cls in reversed(kind.__mro__) for name, v in vars(cls).items()}
    return [member for member in members.values() if isinstance(member, Port)]
