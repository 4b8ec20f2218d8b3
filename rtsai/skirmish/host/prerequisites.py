"""What must be made before a type can be. `Rules.missing` asks this, and nothing else does."""

from collections.abc import Callable, Collection, Mapping, Sequence

from attrs import Factory, define

from rtsai.skirmish.host.catalogue import EntityType

Way = list[str] | None


@define
class Prerequisites:
    """For a faction that has certain types. It keeps the ways that it has found."""

    _makers: Mapping[str, Sequence[str]]
    _types: Mapping[str, EntityType]
    _prices: Mapping[str, float]
    _of_race: Collection[str]
    _have: Collection[str]
    _meets: Callable[[str], bool]
    """Whether what it has meets a requirement, which an upgrade of that type does too."""
    _known: dict[str, Way] = Factory(dict)
    _answers: dict[str, Way] = Factory(dict)
    """Those of searches that began at each type, which hold within a circle too."""

    def before(self, id: str) -> Way:
        if id not in self._answers:
            self._answers[id] = self._search(id)
        return (way := self._answers[id]) and way[:-1]

    def _search(self, id: str) -> Way:
        found, begun, circles = dict[str, Way](), set[str](), list[str]()

        def way_to(id: str) -> Way:
            if id in self._known:
                return self._known[id]
            if id in begun and id not in found:
                circles.append(id)
                return None  # A way that leads through itself is none.
            if id not in found:
                begun.add(id)
                steps = self._steps(id, way_to)
                found[id] = None if steps is None else [*steps, id]
            return found[id]

        way = way_to(id)
        if not circles:  # Within a circle, the answer depends on where the search began.
            self._known |= found
        return way

    def _steps(self, id: str, way_to: Callable[[str], Way]) -> Way:
        if id not in self._of_race:
            return None
        makers, steps = [each for each in self._makers[id] if each in self._of_race], list[str]()
        kind = self._types[id]
        needs = [[need] for need in kind.requires if not self._meets(need)]
        if kind.upgrade_of and kind.upgrade_of not in (*self._makers[id], *self._have):
            needs.append([kind.upgrade_of])  # A module needs the building that it goes on.
        for options in needs if any(m in self._have for m in makers) else [makers, *needs]:
            if not (ways := list(filter(None, map(way_to, options)))):
                return None
            steps += min(ways, key=self._price) if ways[1:] else ways[0]
        return list(dict.fromkeys(steps))

    def _price(self, way: list[str]) -> float:
        return sum(map(self._prices.__getitem__, way))
