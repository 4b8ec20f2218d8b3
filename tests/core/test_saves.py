import json

import pytest
from attrs import frozen

from rtsai import RtsAi, SaveError
from rtsai.core.saves import seal, unseal
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import Sandbox


@frozen
class Record:
    numbers: list[float]
    id: int
    empty: list[int]


RECORD = Record([0.1 + 0.2, 0.3, 1 / 3, 1e-9 / 7], 2**53 - 1, [])


def through_lua(data):
    def rounded(text):
        return float(f"{float(text):.14g}")

    text = json.dumps(data, sort_keys=True).replace('"empty": []', '"empty": {}')
    return json.loads(text, parse_float=rounded, parse_int=rounded)


def test_a_save_comes_back_exactly_from_a_json_that_keeps_14_digits():
    save = through_lua(seal("test", 1, RECORD))
    assert save["state"]["numbers"][0] == 0.3
    assert unseal("test", 1, Record, save) == RECORD


@pytest.mark.slow
def test_real_expert_saves_come_back_exactly_from_a_json_that_keeps_14_digits():
    seats, rounded = (Seat("p1", 1, "expert"), Seat("p2", 2, "hard")), 0
    for seed in range(3):
        setup = Setup(seats, seed=seed, map="arena", fog=bool(seed % 2))
        game, other = Sandbox(setup), RtsAi(Sandbox(setup))
        ai = RtsAi(game, seed=seed)
        for moment in range(20, 441, 20):
            while game.clock() < moment and not game.over():
                ai.update()
                game.step()
            save = ai.save()
            rounded += through_lua(save) != save
            other.load(through_lua(save))
            assert other.save() == save
    assert rounded, "no save had a number of more than 14 digits"


@pytest.mark.parametrize("index", range(4))
def test_a_number_that_has_really_changed_is_still_refused(index):
    save = through_lua(seal("test", 1, RECORD))
    save["state"]["numbers"][index] *= 1 + 1e-11
    with pytest.raises(SaveError, match="checksum"):
        unseal("test", 1, Record, save)


@pytest.mark.parametrize("exact", [None, 3, "", "[", "[]", '{"1": "x"}', '{"2": 5}'])
def test_a_rounded_save_without_its_exact_values_is_refused(exact):
    with pytest.raises(SaveError, match="damaged"):
        unseal("test", 1, Record, through_lua(seal("test", 1, RECORD)) | {"exact": exact})


MIGRATIONS = {1: lambda old: {"b": old["a"]}, 2: lambda old: {"c": old["b"] * 2}}


@pytest.mark.parametrize(("format", "state"), [(1, {"a": 2}), (2, {"b": 2}), (3, {"c": 4})])
def test_an_older_save_goes_through_each_later_migration(format, state):
    assert unseal("test", 3, dict[str, int], seal("test", format, state), MIGRATIONS) == {"c": 4}


def test_an_older_save_that_is_damaged_is_refused():
    with pytest.raises(SaveError, match="checksum"):
        unseal("test", 3, dict[str, int], seal("test", 1, {"a": 2}) | {"state": {}}, MIGRATIONS)
    with pytest.raises(SaveError, match="there is no format"):
        unseal("test", 3, dict[str, int], seal("test", 1.5, {"a": 2}), MIGRATIONS)
