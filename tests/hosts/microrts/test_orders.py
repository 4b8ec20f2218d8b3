from rtsai.hosts.microrts.orders import actions
from rtsai.hosts.microrts.rules import RECORDED_TABLES
from rtsai.hosts.microrts.sites import first_site
from rtsai.hosts.microrts.world import Action, Verb


def unit_at(world, x, y):
    return world.at[world.grid.cell(x, y)]


def order(world, spot, what, goal):
    unit = unit_at(world, *spot)
    unit.order, unit.goal = what, world.grid.cell(*goal)
    return unit


def begin_step(world, spot, to):
    unit = unit_at(world, *spot)
    world.begin(unit, Action(Verb.MOVE, world.grid.cell(*to)), unit.kind.step)


def chosen(world, after=0):
    world.time += after
    xy = world.grid.xy
    return {xy(unit.cell): (action.verb, xy(action.cell)) for unit, action in actions(world, 0)}


def test_an_idle_unit_fights_back(scene):
    assert chosen(scene("Lw")) == {(0, 0): (Verb.ATTACK, (1, 0))}


def test_two_archers_do_not_shoot_the_same_worker(scene):
    world = scene("R..w", "R..w")
    assert sorted(chosen(world).values()) == [(Verb.ATTACK, (3, 0)), (Verb.ATTACK, (3, 1))]


def test_one_blow_is_enough_for_a_worker_between_two_of_ours(scene):
    blows = [verb for verb, _ in chosen(scene("WwW")).values() if verb is Verb.ATTACK]
    assert len(blows) == 1


def test_a_target_is_shot_only_while_it_will_still_be_there(scene):
    early, late = scene("R..w.."), scene("R..w..")
    for world in early, late:
        begin_step(world, (3, 0), (4, 0))
    assert chosen(early, after=4) == {(0, 0): (Verb.ATTACK, (3, 0))}
    assert (Verb.ATTACK, (3, 0)) not in chosen(late, after=5).values()


def test_a_worker_waits_for_an_enemy_to_commit_to_a_step_and_then_ambushes_it(scene):
    far, close = scene("W...w."), scene("W..w..")
    for world in far, close:
        order(world, (0, 0), "attackMove", (5, 0))
    begin_step(far, (4, 0), (3, 0))
    assert chosen(far, after=1) == {}
    begin_step(close, (3, 0), (2, 0))
    assert chosen(close, after=1) == {(0, 0): (Verb.MOVE, (1, 0))}


def test_an_attack_move_turns_on_a_building_that_a_move_walks_past(scene):
    fighting, walking = scene("L.....", "k....."), scene("L.....", "k.....")
    order(fighting, (0, 0), "attackMove", (5, 0))
    order(walking, (0, 0), "move", (5, 0))
    assert chosen(fighting) == {(0, 0): (Verb.ATTACK, (0, 1))}
    assert chosen(walking) == {(0, 0): (Verb.MOVE, (1, 0))}


def test_two_units_never_step_into_the_same_cell(scene):
    world = scene("L.L", "#.#", "#.#", "#.#", "#.#")
    for spot in (0, 0), (2, 0):
        order(world, spot, "move", (1, 4))
    assert list(chosen(world).values()) == [(Verb.MOVE, (1, 0))]


def test_an_idle_unit_clears_the_only_exit(scene):
    assert chosen(scene("KL..")) == {(1, 0): (Verb.MOVE, (2, 0))}


def test_a_soldier_gives_way_to_a_gatherer_in_a_lane(scene):
    world = scene("WL...$", "#.####")
    order(world, (0, 0), "gather", (5, 0))
    assert chosen(world)[1, 0][0] is Verb.MOVE


def test_a_gatherer_takes_the_free_node_beside_its_own(scene):
    world = scene("$W.", "$W.", "..B")
    order(world, (1, 1), "gather", (0, 0))
    assert chosen(world)[1, 1] == (Verb.HARVEST, (0, 1))


def test_a_gatherer_met_head_on_mines_where_it_stands(scene):
    world = scene("$$$$$$$$", "...WW...")
    order(world, (3, 1), "gather", (7, 0))
    order(world, (4, 1), "gather", (0, 0))
    assert chosen(world)[4, 1] == (Verb.HARVEST, (4, 0))


def test_the_last_load_of_a_node_is_mined_once(scene):
    world = scene("W$W")
    world.nodes[world.grid.cell(1, 0)].amount = 1
    for spot in (0, 0), (2, 0):
        order(world, spot, "gather", (1, 0))
    assert list(chosen(world).values()) == [(Verb.HARVEST, (1, 0))]


def test_a_new_worker_does_not_step_out_onto_a_promised_site(scene):
    world = scene(".B...W")
    order(world, (5, 0), "build", (2, 0)).owes = RECORDED_TABLES[2]["Barracks"]
    unit_at(world, 1, 0).owes = RECORDED_TABLES[2]["Worker"]
    assert chosen(world)[1, 0] == (Verb.PRODUCE, (0, 0))


def test_a_site_is_reachable_and_plugs_no_pass(scene):
    world = scene("W..#..#.", "......#.", "...#..#.")
    cell = world.grid.cell
    wall, sealed_off, the_pass, corner = cell(3, 0), cell(7, 1), cell(3, 1), cell(5, 2)
    assert first_site(world, 0, [wall, sealed_off, the_pass]) is None
    assert first_site(world, 0, [wall, sealed_off, the_pass, corner]) == corner
