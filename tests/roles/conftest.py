import pytest

from rtsai.core.geometry import distance
from rtsai.core.located import locate
from rtsai.core.reader import read
from rtsai.hosts.demos.roles.document import Cue, TownPlan
from rtsai.hosts.demos.roles.story import Story
from rtsai.roles.keys import EVENTS

# A square of roads with a street across it, and a green inside for those on foot.
PLACES = {
    "nw": [0, 0],
    "north": [100, 0],
    "ne": [200, 0],
    "se": [200, 100],
    "south": [100, 100],
    "sw": [0, 100],
    "rank": [50, 0],
    "kerb": [38, 8],
    "well": [40, 20],
    "bench": [45, 20],
    "house": [40, 38],
    "shop": [60, 20],
    "far": [40, 90],
}
ROADS = [["nw", "rank", "north", "ne", "se", "south", "sw", "nw"], ["north", "south"]]


class Scene(Story):
    """A town whose script the test plays by hand."""

    def __init__(self, plan, seed):
        super().__init__(plan, seed)
        self.events = []
        for name in EVENTS:
            self.ai.on(name, lambda payload, name=name: self.events.append((name, payload)))

    def wait(self, seconds):
        """Play on, and give the scene after each frame."""
        end = self.town.time() + seconds - 1e-6
        while self.town.time() < end:
            self.step()
            yield self

    def run(self, seconds):
        for _ in self.wait(seconds):
            pass
        return self

    def until(self, holds, within=120):
        assert any(holds() for _ in self.wait(within)), "\n".join(map(str, self.events))

    def do(self, verb, what=""):
        self.play(Cue(at=0, do=verb, what=what))
        return self

    def put(self, name, place):
        person = self.town.person(name)
        person.x, person.z = self.plan.places.get(place, place)

    def row(self, npc="ann"):
        return next(row for row in self.ai.readout() if row.id == npc)

    def pose(self, npc="ann"):
        return self.town.street.inputs[npc].pose

    def car(self, owner="ann"):
        return self.town.car(f"{owner}'s car")

    def metres(self, one, other):
        return distance(
            *(self.town.person(name) or self.plan.places[name] for name in (one, other))
        )

    def told(self, event, key="at"):
        return [payload[key] for name, payload in self.events if name == f"npc.{event}"]


@pytest.fixture
def scene():
    """Ann, who stands at the well unless told otherwise, and any others."""

    def make(role, *others, seed=0, town=(), **ann):
        npcs = [{"id": "ann", "role": role, "at": "well", **ann}, *others]
        data = {"places": PLACES, "roads": ROADS, "npcs": npcs, "player": "far", **dict(town)}
        return Scene(read(TownPlan, locate(data), {"place": data["places"]}), seed)

    return make
