"""A host behind a guard that names the method at fault, where the brain would fail far from it."""

import inspect
import reprlib
import traceback
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from numbers import Number
from operator import attrgetter
from types import NoneType
from typing import Any, Literal, TypeVar, cast, get_args, get_origin, get_type_hints

import attrs

from rtsai.core.errors import HostError, RtsaiError, unknown
from rtsai.core.reader import optional_of
from rtsai.core.settings import fields_of
from rtsai.hosts.game import Closable, Drawable, Game, Savable
from rtsai.skirmish.host import services
from rtsai.skirmish.host.capabilities import CAPABILITIES, has_method, methods_of
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Faction, Hit, Host
from rtsai.skirmish.host.tags import ids_and_tags

__all__ = ["checked"]

H = TypeVar("H", bound=Host)

OPTIONAL = (*(capability.service for capability in CAPABILITIES), Closable, Savable, Drawable)
"""What the opponent can use, and what only the commands can. Each comes whole or not at all."""
LARGEST = 2.0**63
"""Distances between positions up to this stay finite."""

_SCALARS: dict[Any, tuple[Any, str]] = {
    bool: (bool, "True or False"),
    int: (int, "an int"),
    float: (int | float, "a number"),
    str: (str, "a str"),
}


def checked(host: H) -> H:
    """`host`, raising a `HostError` for a wrong answer or an exception of its own.

    Missing methods and a faulty catalogue are reported at once. An enemy may be of a type that the
    catalogue lacks. So may the entities of a person or of the engine's own bot, and their orders
    may have any names.
    """
    return cast(H, _Checked(host, None))


def checked_with_plans(host: H, plans: Sequence[str | None]) -> H:
    """As `checked`, for a host whose factions play these plans, whatever their `ai` says."""
    return cast(H, _Checked(host, plans))


def unplayed(factions: Sequence[Faction]) -> set[str]:
    """The factions that the opponent only watches. With no plan at all, a test plays them all."""
    return {f.id for f in factions if not f.ai} if any(f.ai for f in factions) else set()


def raised(error: BaseException) -> str:
    """An exception in one line, with the place that it came from."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    return f"raised {type(error).__name__}: {error} (at {last.filename}:{last.lineno})"


class _Checked:
    def __init__(self, host: Any, plans: Sequence[str | None] | None) -> None:
        self._host, self._name, self._plans = host, type(host).__name__, plans
        wanted = dict(methods_of(Game))
        if not hasattr(host, "winner"):
            del wanted["winner"]  # It can be told from who is defeated.
        for service in map(methods_of, OPTIONAL):
            if any(has_method(host, name) for name in service):
                wanted |= service
        if faults := [fault for name in wanted for fault in _misfit(host, wanted[name])]:
            raise HostError("\n".join(f"{self._name}{fault}" for fault in faults))

        self._on = self._guard(wanted.pop("on"))
        for name, method in wanted.items():
            setattr(self, name, self._guard(method))
        self._catalogue = self.catalogue()
        self._refuse("; ".join(f"catalogue(): {f}" for f in catalogue_faults(self._catalogue)))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._host, name)

    def on(self, event: Literal["combat.damaged"], listener: Callable[[Hit], None]) -> None:
        def guarded(hit: Hit) -> None:
            self._refuse(wrong_type(hit, Hit, "on(): hit"))
            fault = wrong_name([hit], self._catalogue, "on(): hit")
            if fault and not self._is_unplayed(hit.faction):
                self._refuse(fault)
            listener(hit)

        self._on(event, guarded)

    def _guard(self, wanted: Callable[..., Any]) -> Callable[..., Any]:
        name, kind = wanted.__name__, get_type_hints(wanted)["return"]
        method, where = getattr(self._host, name), f"{name}()"

        def guarded(*args: Any, **keywords: Any) -> Any:
            try:
                answer = method(*args, **keywords)
            except RtsaiError:
                raise
            except Exception as error:
                raise HostError(f"{self._name}.{where} {raised(error)}") from error
            if kind is NoneType:
                return answer
            fault = wrong_type(answer, kind, where, any_words=name == "allied_entities")
            if not fault and name in ("entities", "nodes", "stock"):
                fault = wrong_name(answer, self._catalogue, where)
            if fault and name == "entities" and self._is_unplayed(*args, **keywords):
                fault = wrong_type(answer, kind, where, any_words=True)
            self._refuse(fault)
            return answer

        return guarded

    def _is_unplayed(self, faction: str) -> bool:
        factions = self.factions()
        if self._plans is None:
            return faction in unplayed(factions)
        return not any(f.id == faction and p for f, p in zip(factions, self._plans, strict=False))

    def _refuse(self, fault: str | None) -> None:
        if fault:
            raise HostError(f"{self._name}.{fault}")


def _misfit(host: object, wanted: Callable[..., Any]) -> Iterator[str]:
    name, parameters = wanted.__name__, list(inspect.signature(wanted).parameters)[1:]
    call = f"{name}({', '.join(parameters)})"
    method = getattr(host, name, None)
    # A subclass of a Protocol inherits its empty methods.
    if method is None or getattr(method, "__func__", None) is wanted:
        summary = " ".join((wanted.__doc__ or "").split())
        yield f" lacks the method {call}{summary and ': ' + summary}"
    elif not callable(method):
        yield f".{name} must be the method {call}, not {reprlib.repr(method)}"
    else:
        try:
            inspect.signature(method).bind(*parameters)
        except TypeError:
            yield f".{name} must take the arguments of {call}"
        except ValueError:
            pass  # A method written in C may have no signature.


def catalogue_faults(catalogue: Catalogue) -> Iterator[str]:
    """Each name that a catalogue repeats or uses without defining it, and each wrong sign."""
    ids = catalogue.ids()
    for names in map(Counter, (ids, catalogue.items)):
        yield from (f"{n!r} is listed twice" for n in sorted(names) if names[n] > 1)
    if not catalogue.items:
        yield "items must list at least one item"
    for length in ("near", "cell"):
        if getattr(catalogue, length) <= 0:
            yield f"{length} must be above 0"
    if catalogue.lane < 0:
        yield "lane must be 0 or more"
    for race in catalogue.races:
        yield from (f"{race.id}: {unknown('type', n, ids)}" for n in race.starts if n not in ids)
    if not 0 <= catalogue.least_hit <= 1:
        yield "least_hit must be from 0 to 1"
    if points := catalogue.points:
        yield from _negatives("points", points)
        yield from _strangers("points", "item", points.income, catalogue.items)
    known, classes = dict.fromkeys(ids), dict.fromkeys(ids_and_tags(catalogue))
    given = dict.fromkeys(name for kind in catalogue.types for name in kind.gives)
    for kind in catalogue.types:
        yield from _negatives(kind.id, kind)
        items = (
            *kind.cost,
            *kind.gathers,
            *kind.accepts,
            *kind.income,
            kind.yields,
            kind.stands_on,
        )
        others = (kind.upgrade_of, *(ability.summons for ability in kind.abilities))
        yield from _strangers(kind.id, "item", items, catalogue.items)
        yield from _strangers(kind.id, "type", (*kind.makes, *kind.requires, *others), known)
        yield from _strangers(kind.id, "type", (*kind.bonus, *kind.improves), classes)
        yield from _strangers(kind.id, "capacity", kind.needs, given)


def _negatives(owner: str, record: Any) -> Iterator[str]:
    for name, value in attrs.asdict(record, recurse=False).items():
        figures = value.values() if isinstance(value, Mapping) else [value]
        if any(isinstance(figure, int | float) and figure < 0 for figure in figures):
            yield f"{owner}: {name} must be 0 or more"


def _strangers(
    owner: str, what: str, used: Iterable[str | None], known: Collection[str]
) -> Iterator[str]:
    return (f"{owner}: {unknown(what, n, known)}" for n in used if n and n not in known)


def wrong_name(answer: Any, catalogue: Catalogue, where: str) -> str | None:
    """How a stock, or a list of entities, hits or nodes, strays from the catalogue's names."""
    if isinstance(answer, Mapping):
        missing = [item for item in catalogue.items if item not in answer]
        return f"{where} must give every item, and lacks {missing[0]!r}" if missing else None
    first = next(iter(answer), None)
    nodes = isinstance(first, services.ResourceNode)
    what, known = ("item", catalogue.items) if nodes else ("type", catalogue.ids())
    used = set(map(attrgetter(what), answer))
    if isinstance(first, services.Entity):
        used.update(*map(attrgetter("queue"), answer))
    if strange := used.difference(known):
        return f"{where} strays from the catalogue: {unknown(what, min(strange), known)}"
    return None


def wrong_type(value: object, kind: Any, where: str, *, any_words: bool = False) -> str | None:
    """How `value` is not of the annotated type, if it is not. `any_words` widens a Literal."""
    return next(_wrong_types([value], kind, where, any_words), None)


def _wrong_types(values: list[Any], kind: Any, where: str, any_words: bool) -> Iterator[str]:
    """Looks at a field of all the entities at once, which is far quicker than one by one."""
    inner, cls, wanted = _expected(kind)
    if inner != kind:
        values = [value for value in values if value is not None]
    container, args = get_origin(inner), get_args(inner)
    strays = {found for found in set(map(type, values)) if not issubclass(found, cls)}
    wrong: Iterable[Any] = [value for value in values if type(value) in strays] if strays else ()
    if not wrong and container is Literal:
        wrong = () if any_words else sorted(set(values).difference(args))
    elif not wrong and container not in (None, Mapping, dict):
        wrong = [value for value in values if isinstance(value, str)]
    elif not wrong and inner is float and not sum(map(abs, values)) < LARGEST:
        wrong = [value for value in values if not abs(value) < LARGEST]
    for value in wrong:
        # Saves and reports are JSON, which cannot hold such a number as NumPy's int64.
        foreign = isinstance(value, Number) and not isinstance(value, int | float)
        advice = "; convert it with int() or float()" if foreign and inner in (int, float) else ""
        yield f"{where} must be {wanted}, not {reprlib.repr(value)}{advice}"
        return

    parts: list[tuple[Iterable[Any], Any, str]] = []
    if container in (Mapping, dict):
        parts.append((chain.from_iterable(values), args[0], ": each key"))
        parts.append((chain.from_iterable(v.values() for v in values), args[1], "[...]"))
    elif container and container is not Literal:
        parts.append((chain.from_iterable(values), args[0], "[...]"))
    elif attrs.has(inner):
        parts += [(map(attrgetter(f.name), values), f.type, f".{f.name}") for f in fields_of(inner)]
    elif inner is services.Point:
        parts.append((chain.from_iterable(values), float, "[...]"))
    for column, part, step in parts:
        yield from _wrong_types(list(column), part, where + step, any_words)


@cache
def _expected(kind: Any) -> tuple[Any, Any, str]:
    """A type without its `| None`, the class of its values, and its name in a message."""
    if inner := optional_of(kind):
        return inner, _expected(inner)[1], f"{_expected(inner)[2]} or None"
    container, args = get_origin(kind), get_args(kind)
    if kind in _SCALARS:
        return kind, *_SCALARS[kind]
    if container is Literal:
        return kind, str, f"one of {', '.join(map(repr, args))}"
    if container in (Mapping, dict):
        return kind, Mapping, "a dict"
    if container:
        name = "tuple" if container is tuple else "list"
        cls = Collection if container is Collection else Sequence
        return kind, cls, f"a {name} of {args[0].__name__}"
    return kind, object if kind is Any else kind, f"an instance of {kind.__name__}"
