import re
from itertools import accumulate
from pathlib import Path

import pytest

from rtsai import RtsAi
from rtsai.core.errors import HostError, RtsaiError
from rtsai.lab import Recorder
from rtsai.skirmish.host.services import Host


@pytest.fixture
def written(tmp_path, page_data):
    def write(recorder):
        recorder.write_report(str(tmp_path / "match.html"))
        return page_data(tmp_path / "match.html")

    return write


def lanes(data):
    return [(moment["lane"], moment["label"]) for moment in data["factions"][0]["moments"]]


@pytest.mark.slow
def test_recording_leaves_the_match_as_it_was(stage, record):
    recorded = record(220, {}, "expert", fog=True, seed=3)
    game, ai = stage({}, "expert", fog=True, seed=3)
    game.run_until(220, ai.update)
    assert (recorded.game.save(), recorded.ai.save()) == (game.save(), ai.save())


def test_the_replay_ends_with_everything_where_it_stands(record, written):
    match = record(40.5)
    replay = written(match.recorder)["replay"]
    assert replay["times"] == [*range(41), 40.5]
    tracks = {track["id"]: track["changes"] for track in replay["entities"]}
    for entity in match.game.entities("p1"):
        place = [sum(tracks[entity.id][axis]) * replay["grain"] for axis in "xz"]
        assert place == pytest.approx([entity.x, entity.z], abs=replay["grain"])


def test_the_replay_knows_when_an_enemy_came_into_sight(stage, written):
    game, ai = stage(fog=True)
    with Recorder(ai) as recorder:
        game.run_until(5, ai.update)
        game.spawn("p1", "knight", *game.factions()[1].start)
        game.run_until(8, ai.update)
    data = written(recorder)
    (base,) = (e for e in data["replay"]["entities"] if (e["faction"], e["type"]) == ("p2", "hq"))
    seen = list(accumulate(base["changes"]["seenBy"]))
    assert (data["fog"], seen[4], seen[-1]) == (True, 0, 1)


def test_vetoes_and_changes_of_plan_are_on_the_timeline(stage, written):
    game, ai = stage()
    ai.hook("ai.build", lambda order: order["step"] != 1)
    with Recorder(ai) as recorder:
        game.run_until(10, ai.update)
        ai.set_plan("p1", "easy")
        game.run_until(20, ai.update)
    data = written(recorder)
    assert lanes(data) == [("Vetoes", "barracks"), ("Build", "barracks"), ("Plan", "Easy")]
    root = data["factions"][0]["tree"]["nodes"][0]
    assert [name for name, *_ in root["shape"]["values"]] == [
        "mine",
        "easy",
    ]


def test_a_raid_is_one_mark_however_many_orders_it_takes(stage, written):
    game, ai = stage({"build": []})
    orders, (x, z) = [], game.factions()[0].start
    ai.on("rts.ai.defend", orders.append)
    with Recorder(ai) as recorder:
        game.spawn("p1", "archer", x, z + 8)
        for second in (4, 20):
            raider = game.spawn("p2", "knight", x + 3, z)
            game.run_until(second, ai.update)
            game.remove(raider)
            game.run_until(second + 12, ai.update)
    (raid,) = (m for m in written(recorder)["factions"][0]["moments"] if m["lane"] == "Defence")
    assert len(orders) > 1
    assert (raid["at"], raid["until"]) == (orders[0]["at"], orders[-1]["at"])


def test_a_host_with_only_the_required_services_is_recorded(stage, written):
    game, ai = stage()
    required = [name for name in dir(Host) if not name.startswith("_")] + ["supply"]
    bare = type("Bare", (), {name: staticmethod(getattr(game, name)) for name in required})
    ai = RtsAi(bare(), difficulty="hard")
    with Recorder(ai) as recorder:
        game.run_until(10, ai.update)
    data = written(recorder)
    assert (data["world"]["terrain"], lanes(data)[0]) == ([], ("Build", "barracks"))


def test_nothing_is_recorded_after_the_block(record, written):
    match = record(5)
    match.game.run_until(20, match.ai.update)
    assert written(match.recorder)["replay"]["times"][-1] == 5


def test_loading_an_earlier_save_starts_the_recording_afresh(stage, written):
    game, ai = stage()
    with Recorder(ai) as recorder:
        game.run_until(5, ai.update)
        saves = game.save(), ai.save()
        game.run_until(20, ai.update)
        game.load(saves[0])
        ai.load(saves[1])
        game.run_until(8, ai.update)
    assert written(recorder)["replay"]["times"] == [5, 6, 7, 8]


def test_a_match_whose_host_dies_can_still_be_written(stage, written):
    game, ai = stage()
    with pytest.raises(HostError), Recorder(ai) as recorder:
        game.run_until(5, ai.update)
        game.clock = None
        raise HostError("the engine has gone")
    assert written(recorder)["replay"]["times"] == [0, 1, 2, 3, 4]


def test_a_recorder_that_was_never_entered_says_so(stage, tmp_path):
    with pytest.raises(RtsaiError, match="nothing was recorded"):
        Recorder(stage()[1]).write_report(tmp_path / "match.html")


def test_the_manuals_example_writes_a_report(tmp_path, monkeypatch, capsys, page_data):
    manual = (Path(__file__).parents[3] / "docs" / "reports.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    Path("cramped.yaml").write_text(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1])
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert capsys.readouterr().out.splitlines()[0] in manual
    assert page_data(Path("match.html"))["factions"][0]["findings"]
