"""What happens in the town, in words: the script, what becomes of people, and the NPCs' events."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import starmap

from rtsai.core.events import Payload
from rtsai.hosts.demos.roles.document import PLAYER, Cue, Verb
from rtsai.hosts.demos.roles.story import Story
from rtsai.roles.keys import EVENTS

_CUES: dict[Verb, str] = {
    "walk": "player walks to {}",
    "run": "player runs to {}",
    "aim": "player aims at {}",
    "shoot": "player shoots {}",
    "dart": "player fires a tranquilizer dart at {}",
    "untie": "player tries to untie {}",
    "drag": "player drags {} from the wheel",
    "enter": "player tries the door of the nearest car",
    "drive": "player sets off for {} by car",
    "leave": "player opens the car's door",
    "race": "the race {} starts",
    "flee": "{} is ordered to flee",
}
_FAILED_CUES: dict[Verb, str] = {
    "walk": "player cannot walk to {}",
    "run": "player cannot run to {}",
    "untie": "player cannot untie {}",
    "drag": "player cannot drag {} out",
    "enter": "player cannot get into a car",
    "drive": "player cannot drive to {}",
    "leave": "player cannot get out",
    "race": "the race {} cannot start",
    "flee": "{} cannot flee",
}
_CUES_AT_AN_NPC = ("aim", "shoot", "dart", "untie", "drag", "flee")
_CONDITIONS = {
    "up": "gets up",
    "asleep": "falls asleep",
    "knockedOut": "is knocked out",
    "dead": "dies",
}


class TownLog:
    """Plays a story and keeps its events. Each has its `text`, and the `npc` that it is about."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.events: list[Payload] = []
        self.heeded: list[float] = []
        """For each event, the first think of its NPC that could know of it."""
        self._unheeded: list[int] = []
        self._reactions: list[Payload] = []
        for name in EVENTS:
            story.ai.on(name, partial(self._note, name))

    def step(self) -> bool:
        """Play one frame, and say whether anything happened. A cause comes before its effects."""
        town = self.story.town
        now, before = town.time(), [(each.condition, each.car) for each in town.street.people]
        inputs = dict(town.street.inputs)
        news = [*starmap(_scripted, self.story.step()), *self._changes(before), *self._reactions]
        self._reactions.clear()
        self._unheeded += range(len(self.events), len(self.events) + len(news))
        self.events += [event | {"at": now} for event in news]
        self.heeded += [now] * len(news)
        thought = {id for id, input in town.street.inputs.items() if input is not inputs.get(id)}
        return self._heed(thought, now) or bool(news)

    def _heed(self, thought: set[str], now: float) -> bool:
        """Says whether one of those who have just thought had an event to take in."""
        waiting, self._unheeded = self._unheeded, []
        for index in waiting:
            event = self.events[index]
            if event["npc"] in (None, PLAYER):
                continue
            # People get into cars and out of them after the thinks of a frame.
            if event["npc"] in thought and (event["event"] != "town.car" or event["at"] < now):
                self.heeded[index] = now
            else:
                self._unheeded.append(index)
        return len(self._unheeded) < len(waiting)

    def _note(self, name: str, payload: Payload) -> None:
        words = EVENTS[name].format_map({key: value or "nobody" for key, value in payload.items()})
        self._reactions.append(_event(name, payload["npc"], words) | payload)

    def _changes(self, before: Sequence[tuple[str, str | None]]) -> Iterator[Payload]:
        for person, (condition, car) in zip(self.story.town.street.people, before, strict=True):
            if person.condition != condition:
                yield _event("town.condition", person.id, _CONDITIONS[person.condition])
            if person.car != car:
                words = f"gets into {person.car}" if person.car else f"gets out of {car}"
                yield _event("town.car", person.id, words)


def _event(name: str, npc: str, words: str) -> Payload:
    return {"event": name, "npc": npc, "text": f"{npc} {words}"}


def _scripted(cue: Cue, obstacle: str | None) -> Payload:
    npc = cue.what if cue.do in _CUES_AT_AN_NPC else None if cue.do == "race" else PLAYER
    text = (_FAILED_CUES if obstacle else _CUES)[cue.do].format(cue.what)
    return {"event": "script", "npc": npc, "text": f"{text}: {obstacle}" if obstacle else text}
