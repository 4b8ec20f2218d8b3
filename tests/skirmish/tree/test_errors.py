"""What is wrong with a tree is told at its line, all in one pass."""

import pytest

from rtsai import DocumentError, RtsAi


@pytest.fixture
def faults(stage, written):
    def faults(text):
        game = stage()
        with pytest.raises(DocumentError) as raised:
            RtsAi(game, written(text, catalogue=game.catalogue(), nodes={}))
        return [line.partition("my.yaml:")[2] for line in str(raised.value).splitlines()]

    return faults


@pytest.mark.parametrize(
    ("node", "told"),
    [
        ("{use: Gathr}", "6: tree.each[0].use: unknown node 'Gathr'; did you mean 'Gather'?"),
        ("{want: {wroker: 1}}", "13: tree.each[0].want.wroker: unknown type 'wroker'; did you"),
        ("{use: Gather, with: {perNod: 1}}", "26: tree.each[0].with.perNod: unknown key"),
        ("{use: Trigger}", "5: tree.each[0].with.name: is missing"),
        ("{use: Rally, with: {a: 1}}", "18: tree.each[0].with: Rally has no settings"),
        ("{emit: a, set: {b: 1}}", "6: tree.each[0].emit: a node does one thing"),
        ("{cooldown: 3}", "5: tree.each[0]: a node needs one of"),
        ("{emit: a, at: base}", "15: tree.each[0].at: belongs with `want` or `cast`"),
        ("{when: tiem > 3}", "12: tree.each[0].when[0].var: unknown variable 'tiem'"),
        ("{move: base}", "5: tree.each[0]: move can stand only in a squad's `do`"),
        ("{attack: enemy}", "5: tree.each[0]: attack can stand only in a squad's `do`"),
        ("{use: Depart}", "5: tree.each[0]: Depart "),
        ("{use: Evacuate}, {use: Gather}", "5: tree.each[0]: Evacuate needs Gather before it"),
        ("{use: Produce}, {want: {hq: 2}}", "21: tree.each[1]: its wants are never granted"),
        ("{when: squad.size > 1}", "6: tree.each[0].when: squad.size has a value only in a"),
        ("{when: near.squad.own > 1}", "6: tree.each[0].when: near.squad.own has a value only"),
        (
            "{squad: {name: a, until: squad.health < 1, do: {hold: base}}}",
            "23: tree.each[0].squad.until: squad.health has a value only in a squad's `do`",
        ),
        (
            "{squad: {name: a, do: {use: Produce}}}",
            "27: tree.each[0].squad.do[0]: Produce cannot stand in a squad's `do`",
        ),
        (
            "{squad: {name: a, do: {squad: {name: b, do: {wait: 1}}}}}",
            "28: tree.each[0].squad.do[0].squad: a squad's tree cannot form a squad",
        ),
        (
            "{squad: {name: a, do: {wait: 1}}}, {squad: {name: a, do: {wait: 2}}}",
            "40: tree.each[1]: duplicate name 'a'",
        ),
        (
            "{squad: {name: a, do: {attack: enemy}}}, {squad: {name: b, do: {use: TakeTarget}}}",
            "68: tree.each[1].squad.do[0]: TakeTarget needs BeginAttack",
        ),
    ],
)
def test_a_fault_is_told_with_its_line_its_column_and_its_path(faults, node, told):
    first, *others = faults(f"tree:\n  each:\n   [{node}]")
    assert first.startswith(f"6:{told}")
    assert not others or "Depart" in node


def test_all_faults_are_told_in_one_pass_in_the_order_of_their_lines(faults):
    text = """
        trees:
          raid:
            takes: {prey: worker}
            selector:
              - {move: base, untill: time > 1}
              - {use: FallBak}
              - {attack: enemy, targets: $prey}
        tree:
          each:
            - {use: Gather, when: tiem > 1}
            - use: Evacuate
            - want: {wroker: 1}
            - {use: SupplyGuard, with: {margin: many}}
            - hold: base
            - squad: {name: a, units: {soldier: 0}, do: {use: raid, with: {pray: hq, x: 1}}}
            - squad: {name: b, do: {use: raid}}
    """
    assert [(line.partition(":")[0], line.split(": ")[1]) for line in faults(text)] == [
        ("8", "trees.raid.selector[0].untill"),
        ("9", "trees.raid.selector[1].use"),
        ("13", "tree.each[0].when[0].var"),
        ("15", "tree.each[2].want.wroker"),
        ("16", "tree.each[3].with.margin"),
        ("17", "tree.each[4]"),
        ("18", "tree.each[5].squad.units.soldier"),
        ("18", "tree.each[5].squad.do[0].with.pray"),
        ("18", "tree.each[5].squad.do[0].with.x"),
    ]


def test_a_faulty_value_of_a_parameter_is_told_where_it_was_written(faults):
    text = "trees: {t: {takes: {n: 1}, want: {hq: $n}}}\ntree: {use: t, with: {n: -1}}"
    assert faults(text) == ["5:26: trees.t.want.hq: must be from 0 to 100000, not -1"]


def test_a_subtree_that_nothing_uses_is_read_all_the_same(faults):
    assert faults("trees: {t: {mvoe: base}}\ntree: {each: []}")[0].startswith("4:13: trees.t.mvoe")
    assert faults("id: shared\ntrees: {t: {mvoe: base}}")[0].startswith("2:13: trees.t.mvoe")


def test_a_fault_in_what_a_stance_brings_is_found_before_the_match(faults):
    stances = ", ".join(f"{{name: s{n}, when: time < 0}}" for n in range(15))
    last = "{name: z, add: {squads: {name: a, do: {use: nope}}}}".replace("s: {n", "s: [{n")
    [fault] = faults(f"extends: easy\nstances: [{stances},\n  {last[:-2]}]}}}}]")
    assert fault.startswith("6:43: squads[0].do[0].use: unknown node 'nope'")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("workers: 3", "4:1: workers: has no effect beside `tree`"),
        ("stances: [{name: s, set: {workers: 3}}]", "4:27: stances[0].set.workers: has no effect"),
        ("trees: {x: {set: {a: $own.soldeirs + 1}}}", "no variable 'own.soldeirs'"),
        ("trees: {x: {when: time > $own.soldeirs}}", "no variable 'own.soldeirs'"),
        ("trees: {x: {cooldown: 2.30, emit: a}}", "4:13: trees.x.cooldown: 2.30 is read as"),
        ("trees: {x: {want: {house: 1}, at: [500, 1]}}", "4:31: trees.x.at: "),
    ],
)
def test_what_cannot_work_as_written_is_warned_of(playing, text, warning):
    tree = "{use: x}" if "trees" in text else "{each: []}"
    [told] = playing(f"{text}\ntree: {tree}").ai.warnings
    assert warning in told
