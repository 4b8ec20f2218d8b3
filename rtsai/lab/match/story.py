"""Story variables that are set from outside a game, each from some moment on."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any

from attrs import frozen

from rtsai.core import scalars
from rtsai.core.settings import Scalar
from rtsai.skirmish.host.capabilities import STORY
from rtsai.skirmish.host.services import Host


@frozen
class Cue:
    name: str
    value: Scalar
    at: float = 0.0


def cue_from(text: str) -> Cue:
    """`NAME=VALUE` or `NAME=VALUE@TIME`, or a ValueError."""
    name, _, value = (part.strip() for part in text.partition("="))
    before, mark, time = value.rpartition("@")
    at = 0.0
    if mark and not time.strip()[:1].isalpha():
        value, at = before.strip(), scalars.seconds(time)
    if not (name and value) or value.startswith("=") or at < 0:
        raise ValueError("must be NAME=VALUE or NAME=VALUE@TIME, such as gateOpen=true@2:00")
    return Cue(name.removeprefix("story."), scalars.scalar(value), at)


class WithStory:
    """A host whose story has the cues whose time has come. All else is the host's own."""

    def __init__(self, host: Host, cues: Iterable[Cue]) -> None:
        self._host, self._cues = host, sorted(cues, key=attrgetter("at"))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._host, name)

    def story(self) -> Mapping[str, object]:
        own, now = STORY.of(self._host), round(self._host.clock(), 6)
        cued = {cue.name: cue.value for cue in self._cues if cue.at <= now}
        return {**(own.story() if own else {}), **cued}
