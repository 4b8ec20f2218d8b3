"""What an expectation looks for, and what is there instead."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rtsai.core.conditions import comparisons, look_up
from rtsai.core.events import Payload
from rtsai.core.scalars import clock
from rtsai.lab.plan_tests.fields import Expectation
from rtsai.lab.plan_tests.payloads import conditions_of
from rtsai.lab.plan_tests.world import World
from rtsai.skirmish.nodes import STATE

MOST_EVENTS_TOLD = 3


class Look(NamedTuple):
    holds: bool
    seen: str
    """What is there, in words."""
    miss: float = 0.0
    """How far it is from holding, where that can be told."""


def wanted(expected: Expectation) -> str:
    """What it looks for, in words."""
    if expected.that:
        return f"for {expected.faction}, {' and '.join(map(str, expected.that))}"
    if expected.winner:
        return f"{expected.winner} has won"
    least, most = expected.least, expected.at_most
    amount = f"at least {least}" if most is None else f"{least} to {most}"
    amount = f"exactly {most}" if least == most else amount
    return f"{expected.faction} has {'had ' * bool(expected.event)}{amount} {_what(expected)}"


def _what(expected: Expectation) -> str:
    if expected.event:
        payload = " and ".join(map(str, conditions_of(expected)))
        return f"{expected.event_name} event{payload and ' with ' + payload}"
    squad = f" in {expected.squad}" * bool(expected.squad)
    phase = f" ({expected.phase})" * bool(expected.phase)
    return f"{expected.units or 'unit'}{squad}{phase}" + f" near {expected.near}" * bool(
        expected.near
    )


def look(expected: Expectation, world: World, events: Sequence[Payload]) -> Look:
    """`events` are those of its kind and its faction, since it began to look."""
    if expected.that:
        variables = world.variables(expected.faction)
        unmet = variables.unmet(expected.that)
        asked = comparisons([unmet] if unmet else expected.that)
        names = dict.fromkeys(name for c in asked for name in c.variables)
        return Look(not unmet, ", ".join(f"{name} was {_shown(variables(name))}" for name in names))
    if expected.winner:
        return _winner(expected.winner, world)
    count, seen = _events(expected, events) if expected.event else _units(expected, world)
    most = count if expected.at_most is None else expected.at_most
    miss = max(expected.least - count, count - most, 0)
    return Look(not miss, seen, miss)


def _winner(seat: str, world: World) -> Look:
    game = world.match.game
    teams = {faction.id: faction.team for faction in game.factions()}
    if not game.over() or (winner := game.winner()) is None:
        return Look(False, "nobody had won")
    return Look(teams[winner] == teams[world.ids[seat]], f"{winner} had won")


def _units(expected: Expectation, world: World) -> tuple[int, str]:
    everywhere = [
        e for e in world.things(expected.faction, expected.units, None) if e.progress >= 1
    ]
    notes = []
    if expected.squad:
        state = STATE(world.board(expected.faction))
        squads = [squad for squad in state.squads if squad.name == expected.squad]
        members = {id for s in squads if expected.phase in (None, s.phase) for id in s.units}
        everywhere = [thing for thing in everywhere if thing.id in members]
        notes = [f"{s.name} was {s.phase} with {len(s.units)}" for s in squads]
        notes = notes or [f"there was no squad {expected.squad}"]
    count = len(everywhere)
    if expected.near:
        near = world.things(expected.faction, expected.units, expected.near)
        count = len({thing.id for thing in near} & {thing.id for thing in everywhere})
        notes.append(f"{len(everywhere) - count} elsewhere")
    return count, f"it had {count}" + f" ({'; '.join(notes)})" * bool(notes)


def _events(expected: Expectation, events: Sequence[Payload]) -> tuple[int, str]:
    asked = conditions_of(expected)
    fitting = [e for e in events if all(c.holds(partial(look_up, e)) for c in asked)]
    told = [
        clock(event["at"]) + "".join(f", {c.var} {_shown(look_up(event, c.var))}" for c in asked)
        for event in (fitting or events)[-MOST_EVENTS_TOLD:]
    ]
    when = f" ({'' if fitting else 'others '}at {'; '.join(told)})" if told else ""
    return len(fitting), f"it had had {len(fitting)}{when}"


def _shown(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "missing" if value is None else str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)
