import importlib
import importlib.util
import json
import subprocess
import sys
from math import dist
from pathlib import Path

import pytest

from rtsai import RtsAi, load_plans, plan_from
from rtsai.hosts.game import Seat, Setup
from rtsai.testing import HostConformance

GAME = Path(__file__).parents[2] / "docs/examples/pygame_game"


@pytest.fixture(autouse=True)
def headless(monkeypatch, require):
    require(importlib.util.find_spec("pygame"), "pygame-ce")
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.syspath_prepend(GAME)


class TestAdapter(HostConformance):
    @staticmethod
    def start(setup):
        return importlib.import_module("adapter").Adapter(setup)


def test_the_adapter_is_under_150_lines():
    assert len((GAME / "adapter.py").read_text(encoding="utf-8").splitlines()) < 150


def test_a_squad_of_a_mix_is_trained_and_patrols_between_places():
    squad = {"name": "watch", "units": {"footman": 2, "archer": 1}}
    squad |= {"do": {"patrol": ["ridge", "base"]}}
    [hard] = load_plans(GAME / "plans/hard.yaml")
    fields = {"places": {"ridge": {"forward": "40%"}}, "squads": [squad], "army": []}
    game = TestAdapter.start(Setup((Seat("p1", 1, "hard"), Seat("p2", 2))))
    ai, events, way = RtsAi(game, [plan_from(hard.document() | fields)]), [], []
    ai.on("rts.ai.squad", events.append)
    us, them = game.factions()
    while game.clock() < 180:
        ai.update()
        game.step()
        if events and events[-1]["phase"] == "active":
            members = [e for e in game.entities(us.id) if e.id in events[-1]["units"]]
            way.append(dist((members[0].x, members[0].z), us.start) / dist(us.start, them.start))
    assert sorted(member.type for member in members) == ["archer", "footman", "footman"]
    out = next(frame for frame, share in enumerate(way) if share > 0.33)
    assert min(way[out:]) < 0.2


class Player:
    """Somebody with a mouse."""

    def __init__(self, difficulty):
        self.pygame = importlib.import_module("pygame")
        self.pygame.init()
        self.window = importlib.import_module("play").Window(difficulty)
        self.world = self.window.world

    def click(self, pos, to=None, button=1):
        pygame = self.pygame
        for kind, at in ((pygame.MOUSEBUTTONDOWN, pos), (pygame.MOUSEBUTTONUP, to or pos)):
            pygame.event.post(pygame.Event(kind, pos=tuple(map(int, at)), button=button))
        self.window.frame()
        self.window.draw()

    def press(self, label):
        self.click(next(rect.center for rect, _, name in self.window.buttons() if name == label))

    def wait(self, done):
        for _ in range(6000):
            if done():
                return self.window.draw()
            self.window.frame()
        return pytest.fail(f"still waiting at {self.world.time:.0f} s: {self.window.news}")

    def things(self, side, name):
        return [thing for thing in self.world.of(side) if thing.kind.name == name]


@pytest.mark.slow
def test_a_player_gathers_builds_and_attacks_with_the_mouse(tmp_path):
    you = Player("easy")
    you.click((205, 355), to=(240, 425))
    assert len(you.window.selected) == 3
    you.press("barracks")
    you.click((300, 470))
    you.click((300, 470), button=3)
    you.wait(lambda: you.things("blue", "barracks")[0].built == 1)

    you.click(you.things("", "mine")[0].at, button=3)
    you.click((300, 490))
    for _ in range(5):
        you.wait(lambda: you.world.gold["blue"] >= 70)
        you.press("footman")
    you.wait(lambda: len(you.things("blue", "footman")) == 5)

    you.click((245, 415), to=(360, 530))
    you.click((330, 340), button=3)
    you.wait(lambda: "Wave 1" in you.window.news)
    invaders = you.things("red", "footman")
    you.wait(lambda: any(invader.hp < invader.kind.hp for invader in invaders))
    you.pygame.image.save(you.window.screen, tmp_path / "fight.png")
    you.wait(lambda: sum(invader.hp <= 0 for invader in invaders) >= 3)
    hall = you.things("red", "hall")[0]
    you.click(hall.at, button=3)
    you.wait(lambda: hall.hp < hall.kind.hp)


@pytest.mark.slow
def test_a_player_who_does_nothing_is_warned_and_loses():
    you = Player("hard")
    you.wait(lambda: you.window.news.startswith("Wave 1"))
    you.wait(lambda: you.window.news == "You have lost.")


@pytest.mark.slow
def test_the_commands_play_the_game():
    command = "play hard easy --host adapter:Adapter --plans plans --json"
    run = subprocess.run(
        [sys.executable, "-m", "rtsai", *command.split()], cwd=GAME, capture_output=True, check=True
    )
    assert json.loads(run.stdout)["winner"] == "p1"
