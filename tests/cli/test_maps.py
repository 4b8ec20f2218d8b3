"""Map files on the command line."""

import pytest

MAP = """\
rows: |
  oo..........#............
  ....1.......#.......2....
  ww.......................
  .........................
places: {gate: [12, 3]}
things:
  - {type: archer, at: gate}
"""


@pytest.fixture(autouse=True)
def valley(folder):
    (folder / "valley.yaml").write_text(MAP, encoding="utf-8")


def test_check_knows_a_map(ask):
    assert ask("check", "valley.yaml")["documents"][0]["kind"] == "map"


def test_a_saved_match_needs_its_map_file_no_more(ask, folder):
    play = ("play", "hard", "easy", "--map", "valley.yaml", "--minutes")
    whole = ask(*play, 1)
    ask(*play, 0.5, "--save", "match.json")
    (folder / "valley.yaml").unlink()
    assert ask("play", "--resume", "match.json", "--minutes", 1)["hash"] == whole["hash"]


def test_no_output_lands_on_the_map(rtsai, folder):
    result = rtsai(
        "play", "hard", "easy", "--map", "valley.yaml", "--save", "valley.yaml", status=1
    )
    assert "would overwrite" in result.output
    assert (folder / "valley.yaml").read_text(encoding="utf-8") == MAP


@pytest.mark.parametrize("stray", ["factions", "places", "workers", "hooks"])
def test_one_stray_key_does_not_make_rules_another_kind_of_document(rtsai, folder, stray):
    rtsai("init", ".")
    [rules] = folder.rglob("rules.yaml")
    rules.write_text(f"{rules.read_text('utf-8')}{stray}: []\n", encoding="utf-8")
    [line] = rtsai("check", rules, status=1).output.strip().splitlines()
    assert f"unknown key '{stray}'" in line


def test_an_unknown_place_is_a_warning_alone_and_an_error_beside_its_map(rtsai, plan_file, folder):
    (folder / "m.yaml").write_text(
        "rows: ['.......', '.1...2.', '.......']\nplaces: {gate: [3, 1]}"
    )
    plan_file(places={"ford": [3, 0]}, squads=[{"name": "a", "do": {"patrol": ["frod", "gaet"]}}])
    assert "did you mean 'ford'? (unless the map names it)" in rtsai("check", "mine.yaml").stderr
    assert "did you mean 'gate'" in rtsai("check", "mine.yaml", "m.yaml", status=1).stderr


@pytest.mark.parametrize(
    "command", ["check --map valley.yaml", "check valley.yaml", "play easy --map valley.yaml"]
)
def test_a_place_beyond_the_maps_edge_is_refused(rtsai, plan_file, command):
    late = {"name": "late", "when": "alarm", "set": {"build": [{"type": "house", "at": [3, 40]}]}}
    squads = [{"name": "a", "do": {"patrol": ["gate", [26, 1]]}}]
    told = rtsai(*command.split(), plan_file(squads=squads, stances=[late]), status=1).stderr
    first, second = told.splitlines()
    assert "squads[0].do[0].patrol[1]: [26, 1] is off the map, which is 25 by 4" in first
    assert "build[0].at: [3, 40] is off the map" in second


def test_check_takes_one_of_the_hosts_own_maps(rtsai, plan_file):
    plan = plan_file(places={"far": [90, 90]})
    rtsai("check", plan, "--map", "steppe")
    assert "is off the map" in rtsai("check", plan, "--map", "arena", status=1).stderr
    assert "unknown map" in rtsai("check", plan, "--map", "arnea", status=1).stderr
    plan = plan_file(squads=[{"name": "a", "do": {"hold": "gate"}}])
    assert "warning" not in rtsai("check", plan, "--map", "valley.yaml").output
    assert "unknown place 'gate'" in rtsai("check", plan, "--map", "arena", status=1).stderr
