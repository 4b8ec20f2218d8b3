import pytest

from rtsai.core.located import DocumentError
from rtsai.hosts.demos.missions import HexGame, Scenario, load_scenario

CLEAN = """\
hexes: |
  . . f . . ~
   . . . . ~ .
  . h . . ~ .
points: [[2, 1]]
factions:
  - id: west
    capital: [0, 0]
    units: [{at: [1, 0], kind: cavalry}]
  - id: east
    capital: [3, 2]
startingUnits: 2
priorities: {army: {cavalry: 2}}
"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read_(text):
        (tmp_path / "s.yaml").write_bytes(text.encode())
        return load_scenario("s.yaml")

    return read_


@pytest.mark.parametrize(
    ("clean", "faulty", "message"),
    [
        ("at: [1, 0]", "at: [6, 0]", "9:14: factions[0].units[0].at: [6, 0] is off the map"),
        ("at: [1, 0]", "at: [1, -1]", "9:14: factions[0].units[0].at: [1, -1] is off the map"),
        ("at: [1, 0]", "at: [5, 0]", "9:14: factions[0].units[0].at: [5, 0] is water"),
        ("capital: [3, 2]", "capital: [5, 2]", "11:5: factions[1].capital: no other faction can"),
        ("capital: [0, 0]", "capital: [5, 2]", "8:5: factions[0].capital: no other faction can"),
        (". h .", ". x .", "4:1: hexes[2]: unknown terrain 'x' at [1, 2]; choose from . (plain)"),
        (". . f . . ~", ". . f . .", "2:1: hexes[0]: has 5 hexes, and others 6"),
        ("hexes: |", "hexes:", "1:1: hexes: is a single row; write `hexes: |`"),
        ("[[2, 1]]", "[[0, 0]]", "5:10: points[0]: [0, 0] already has a site"),
        ("kind: cavalry", "kind: cavalary", "9:32: factions[0].units[0].kind: unknown unit"),
        ("{cavalry: 2}", "{tanks: 2}", "13:21: priorities.army.tanks: unknown unit 'tanks'"),
        ("id: east", "id: west", "10:5: factions[1].id: there is already a faction 'west'"),
        ("    capital: [3, 2]\n", "", "10:5: factions[1].capital: is missing"),
        ("[3, 2]\n", "[3, 2]\n    holds: [[1, 1]]\n", "12:13: factions[1].holds[0]: there is no"),
        ("Units: 2", "Units: 20", "12:1: startingUnits: 21 units do not fit on 13 hexes"),
        ("startingUnits: 2", "size: [30, 30]", "12:1: size: is for a seeded map"),
        ("startingUnits: 2", "format: 2", "12:9: format: must be"),
        ("startingUnits: 2", "terrain: {ab: {name: x}}", "12:11: terrain.ab: must be one letter"),
    ],
)
def test_a_fault_in_a_scenario_is_named_at_its_place(read, clean, faulty, message):
    with pytest.raises(DocumentError) as raised:
        read(CLEAN.replace(clean, faulty))
    [problem] = raised.value.problems
    assert str(problem).startswith(f"s.yaml:{message}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size: [5, 500]", "must be from 10 to 100 each way"),
        ("size: [10, 10]\nstartingUnits: 30", "too many for a map of 10 by 10"),
        ("factions: [{id: a}]", "at least two"),
        ("factions: [{id: a}, {id: b}, {id: c}, {id: d}, {id: e}]", "room for 4"),
        ("points: [[1, 1]]", "needs a map drawn"),
        ("rules: {units: {}}", "at least one kind"),
        ("terrain: {'.': {name: lava}}", "a seeded map is built on it"),
        ("hexes: " + "." * 101, "past the limit of 100 across"),
        ("hexes: ' '", "has no rows"),
    ],
)
def test_a_game_that_could_not_be_set_up_is_refused(read, text, message):
    with pytest.raises(DocumentError, match=message):
        read(text)


def test_all_faults_are_told_at_once(read):
    with pytest.raises(DocumentError) as raised:
        read(CLEAN.replace("[1, 0], kind: cavalry", "[9, 9], kind: tank").replace("2, 1", "4, 1"))
    assert [problem.place.line for problem in raised.value.problems] == [5, 9, 9]


def test_a_scenario_as_people_type_it_plays_as_the_clean_one(read):
    block = CLEAN[: CLEAN.index("points")]
    listed = CLEAN.replace(block, 'Hexes: ["..f..~", "....~.", ".h..~."]\n')
    typed = listed.replace("cavalry", "Cavalry").replace("startingUnits", "starting_units")
    games = [HexGame(read(text)) for text in (CLEAN, "\ufeff" + typed.replace("\n", "\r\n"))]
    assert games[0].scenario.priorities == games[1].scenario.priorities
    assert len({(game.run(), game.hash()) for game in games}) == 1


def test_a_scenario_made_in_code_is_checked_too():
    with pytest.raises(DocumentError, match="turns: must be from 1 to 1000"):
        HexGame(Scenario(turns=0))
