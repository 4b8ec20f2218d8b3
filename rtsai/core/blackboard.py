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

Blackboard = dict[str, Any]


class Key(Generic[T]):
    """The name and type of one entry."""

    def __init__(self, name: str) -> None:
        self.name = name

    def read(self) -> "Port[T]":
        return Port(self.name, writes=False)

    def write(self) -> "Port[T]":
        """For a node that replaces the value, changes it in place or gives orders through it."""
        return Port(self.name, writes=True)


class Port(Generic[T]):
    """One node class's access to one key."""

    def __init__(self, key: str, *, writes: bool) -> None:
        self.key = key
        self.writes = writes

    def __get__(self, node: Any, owner: type | None = None) -> T:
        return self if node is None else node.tree_values[self.key]  # type: ignore[return-value]

    def __set__(self, node: Any, value: T) -> None:
        if not self.writes:
            raise AttributeError(f"{node.name!r} has declared only that it reads {self.key!r}")
        node.tree_values[self.key] = value


def ports_of(node: object) -> list[Port[Any]]:
    """The keys that a node has declared."""
    members = {name: v for cls in reversed(type(node).__mro__) for name, v in vars(cls).items()}
    return [member for member in members.values() if isinstance(member, Port)]
