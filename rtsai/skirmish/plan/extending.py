"""Following `extends`: from the plans and layers that a document names to one whole document."""

from collections.abc import Callable, Container, Iterable, Mapping

from attrs import evolve

from rtsai.core.errors import unknown
from rtsai.core.located import DocumentError, Located
from rtsai.core.reader import read
from rtsai.skirmish.plan.fields import SHORTHAND
from rtsai.skirmish.plan.layers import Layer, is_layer, laid_over
from rtsai.skirmish.tree.variants import JOINT as JOINT

MOST_BASES = 32
"""The longest chain of `extends`, and the most plans and layers that one of them combines."""

Part = Located | Layer
"""A whole plan's document, or a layer."""


def parts_of(name: str, known: Container[str]) -> list[str]:
    """The ids that a name such as `hard+hasty` joins. An id of that very name comes first."""
    return [name] if name in known else [part.strip() for part in name.split(JOINT)]


def stacked(parts: Iterable[Part]) -> Located:
    """Each part laid over those before it. The result has no id."""
    document = Located({})
    for part in parts:
        if isinstance(part, Layer):
            document = part.over(document)
        else:
            name = {"name": evolve(part.at("name"), inherited=True)} if part.get("name") else {}
            document = (
                document.without(*SHORTHAND) if part.get("tree") else document.without("tree")
            ).overlaid(evolve(part, value=part.without("id", "name").value | name))
    return document


class Extender:
    """Resolves documents that are read together. Ids that they lack are sought in `bases`."""

    def __init__(
        self, by_id: Mapping[str, Located], bases: Callable[[], Mapping[str, Callable[[], Part]]]
    ) -> None:
        self._by_id, self._bases = by_id, bases
        self._resolved: dict[int, Part] = {}

    def resolve(self, document: Located, chain: tuple[Located, ...] = ()) -> Part:
        if not isinstance(document.value, dict):
            return document
        if id(document) not in self._resolved:
            parts = [self._find(name, (*chain, document)) for name in self._extended(document)]
            self._resolved[id(document)] = _combined(parts, document)
        return self._resolved[id(document)]

    def _extended(self, document: Located) -> list[str]:
        written = document.at("extends")
        if written.value is None:
            return []
        listed = evolve(written, value=[written]) if isinstance(written.value, str) else written
        known = {*self._by_id, *self._bases()}
        names = read(tuple[str, ...], listed, path=("extends",))
        return [part for name in names for part in parts_of(name, known)]

    def _find(self, name: str, chain: tuple[Located, ...]) -> Part:
        document, base = chain[-1], self._by_id.get(name)
        if base is None or base is document:
            if name in (bases := self._bases()):
                return bases[name]()
            if base is None:
                others = [key for key, other in self._by_id.items() if other is not document]
                raise _at_fault(document, unknown("plan", name, dict.fromkeys([*others, *bases])))
        if any(base is link for link in chain) or len(chain) > MOST_BASES:
            cause = f"plans extend each other in a circle, or past the limit of {MOST_BASES}"
            ids = " -> ".join(str(link.at("id").value) for link in (*chain, base)[-6:])
            raise _at_fault(document, f"{cause}: {ids}")
        return self.resolve(base, chain)


def _combined(parts: list[Part], document: Located) -> Part:
    steps = [step for p in parts for step in (p.steps if isinstance(p, Layer) else [p])]
    if len(steps) > MOST_BASES:
        raise _at_fault(document, f"past the limit of {MOST_BASES} plans and layers")
    if not is_layer(document):
        return laid_over(stacked(parts), document.without("extends"))
    if not all(isinstance(part, Layer) for part in parts):
        raise _at_fault(document, "a layer can extend only layers; for a plan, leave out `layer`")
    own = document.without("id", "name", "layer", "extends")
    return Layer(str(document.at("id").value).strip(), (*steps, own), document)


def _at_fault(document: Located, cause: str) -> DocumentError:
    return DocumentError([document.problem(("extends",), cause)])
