import json
import runpy
from pathlib import Path

import pytest

from rtsai import load_plans
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match
from rtsai.lab.search.ploys import Arsenal, Ploy
from rtsai.lab.search.probe import Ploys
from rtsai.skirmish.host.rules import Rules

TOOLS = Path(__file__).parents[3] / "tools"
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(TOOLS)
    OddGame = runpy.run_path(TOOLS / "odd_games.py")["OddGame"]


def every_ploy(loaded, race=None):
    ploys = Ploys(Arsenal.of(Rules(loaded.catalogue), race))
    for army, twist in zip(ploys._armies * 2, ploys._twists * 9, strict=False):
        yield Ploy(arsenal=ploys.arsenal, army=army, producers=3, greed=1, size=4, twist=twist)


@pytest.mark.parametrize("host", ["sandbox", "isles", "dustbowl", "frontline"])
def test_every_ploy_passes_the_check(host):
    loaded = Players(Sources(host))
    race = next((race.id for race in loaded.catalogue.races), None)
    assert len(loaded.checked(ploy.sheet("cheese").plan for ploy in every_ploy(loaded, race))) > 3
    assert loaded.warnings == []


def test_names_that_mean_something_in_yaml_stay_names(tmp_path):
    game = OddGame(2).rules()
    text = json.dumps(game)
    for number, kind in enumerate(game["units"] + game["buildings"]):
        text = text.replace(json.dumps(kind["id"]), json.dumps(f"[é] & no: #{number}"))
    for ploy in every_ploy(Players(Sources(), rules=json.loads(text))):
        (tmp_path / "cheese.yaml").write_text(ploy.sheet("cheese").text())
        [read] = load_plans(tmp_path / "cheese.yaml")
        assert ploy.army[0] in str(read.document()["trees"]["Army"])


def test_the_usual_rushes_attack_early_with_different_types_on_few_workers():
    loaded = Players(Sources())
    first, second = Ploys(Arsenal.of(Rules(loaded.catalogue), None)).rushes()
    assert first.plan != second.plan
    with Match(loaded.fixture([first, *loaded.players(["bot:idle"])]), 3) as match:
        waves = []
        match.ai.on("rts.ai.strike", waves.append)
        while not (waves or match.finished):
            match.step()
        assert waves
        assert 6 <= sum(each.type == "worker" for each in match.game.entities("p1")) <= 12
