"""What is on an NPC's blackboard."""

from collections.abc import Mapping, Sequence

from attrs import define

from rtsai.core.blackboard import Key
from rtsai.core.events import Payload
from rtsai.roles.cast import Cast
from rtsai.roles.roads import Roads
from rtsai.roles.rules import Rules
from rtsai.roles.services import Host, Input, Person
from rtsai.roles.state import NpcState

EVENTS: Mapping[str, str] = {
    "npc.threatened": "is alarmed by {cause}",
    "npc.hiding": "hides",
    "npc.calm": "comes out of hiding",
    "npc.untied": "is untied by {player}, and is free",
    "npc.leader": "follows {leader}",
    "npc.abandoned": "is abandoned by {leader}",
    "npc.calling": "starts to phone the police",
    "npc.callLost": "loses the call",
    "npc.report": "gets through to the police, and names {player}",
    "npc.arrived": "arrives at {place}",
    "npc.finished": "finishes the race {race}",
}
"""Each event in words. Besides the keys named there, it has `npc` and `at`."""

News = list[tuple[str, Payload]]
"""Events, which listeners get once every think is over."""


@define
class Senses:
    now: float
    me: Person
    players: Sequence[Person]


SENSES = Key[Senses]("senses")
HOST = Key[Host]("host")
CAST = Key[Cast]("cast")
RULES = Key[Rules]("rules")
ROADS = Key[Roads]("roads")
STATE = Key[NpcState]("state")
INPUT = Key[Input]("input")
NEWS = Key[News]("news")
