"""Lines for the plans of a saved match, which holds their fields but not their files."""

from contextlib import suppress

from attrs import evolve

from rtsai.core.errors import RtsaiError
from rtsai.core.yamlfiles import parse_yaml
from rtsai.lab.documents.readable import spelled
from rtsai.lab.documents.yamltext import block
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Fixture, Player
from rtsai.skirmish.plan.fields import Plan

SAVED_PLAN = "saved plan"
"""The file name of a plan that is quoted as `as_yaml` writes it."""


def with_lines(fixture: Fixture, sources: Sources) -> Fixture:
    """Each plan takes the lines of its file, or those of `as_yaml` if the file has changed."""

    def located(player: Player) -> Player:
        if player.plan is None:
            return player
        with suppress(RtsaiError):
            [now] = Players(sources, rules=fixture.rules).players([player.source])
            if now.plans == player.plans:
                return evolve(now, label=player.label)
        [origin] = parse_yaml(as_yaml(player.plan).encode(), SAVED_PLAN)
        return evolve(player, plan=evolve(player.plan, origin=origin))

    return evolve(fixture, players=tuple(map(located, fixture.players)))


def as_yaml(plan: Plan) -> str:
    return "\n".join([*block(spelled(plan)), ""])
