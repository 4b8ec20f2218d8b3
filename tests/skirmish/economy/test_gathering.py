from collections import Counter

from rtsai import RtsAi


def items(game):
    return Counter(worker.item for worker in game.find("p1", "worker"))


def node(game, item):
    return next(node.id for node in game.nodes("p1") if node.item == item)


def test_idle_workers_are_shared_out_among_the_items(match):
    game = match(gather={"ore": 0.25, "wood": 0.75}).play(1)
    assert items(game) == {"ore": 1, "wood": 3}


def test_without_shares_everyone_takes_the_hosts_first_item(match):
    assert items(match().play(1)) == {"ore": 4}


def test_a_worker_goes_to_the_nearest_node(match):
    game = match()
    far = game.add_node("ore", 30.5, 3.5)
    traveller = game.spawn("p1", "worker", 28, 3)
    game.play(1)
    assert [w.id for w in game.find("p1", "worker") if w.target == far] == [traveller]


def test_when_no_item_is_under_its_share_it_takes_the_plans_first(match):
    game = match(gather={"wood": 0.25, "food": 0.5, "ore": 0.25}, extended=True).play(1)
    assert items(game) == {"wood": 3, "ore": 1}


def test_workers_move_on_from_a_dry_node_and_return_when_one_comes_back(match):
    game = match(gather={"ore": 1}).play(2)
    game.drain(node(game, "ore"))
    assert items(game.play(20)) == {"wood": 4}
    game.drain(node(game, "wood"))
    assert items(game.play(40)) == {None: 4}
    game.add_node("ore", 4.5, 4.5)
    assert items(game.play(47)) == {"ore": 4}


def test_with_no_node_left_the_search_backs_off(match):
    game = match(think=0.25)
    game.drain(node(game, "ore"), node(game, "wood"))
    searches = []
    game.nodes = lambda faction: searches.append(game.clock()) or []
    game.play(60)
    assert 1 <= len(searches) <= 13
    assert "no node is left" in game.why("Gather")


def test_a_node_that_workers_cannot_get_to_is_given_up(match):
    game = match()
    shut, other = node(game, "ore"), game.add_node("ore", 30.5, 3.5)
    gather = game.gather
    game.gather = lambda faction, workers, to: to == shut or gather(faction, workers, to)
    assert {worker.target for worker in game.play(4).find("p1", "worker")} == {other}


def test_a_cap_on_gatherers_spreads_them_over_the_nodes(match):
    game = match(perNode=2)
    game.add_node("ore", 30.5, 3.5)
    crews = Counter(worker.target for worker in game.play(1).find("p1", "worker"))
    assert list(crews.values()) == [2, 2]


def test_busy_workers_are_moved_off_an_item_that_piles_up(match):
    def after_a_windfall(**fields):
        game = match(gather={"ore": 0.5, "wood": 0.5}, stock=0, **fields).play(2)
        game.set_stock("p1", ore=2000)
        return items(game.play(15))

    assert after_a_windfall() == {"ore": 2, "wood": 2}
    assert after_a_windfall(rebalance=300) == {"wood": 4}


def test_soldiers_who_can_gather_do_so_until_their_wave_is_due(stage, plan):
    game = stage(tweak={"soldier": {"gathers": ["ore", "wood"]}})
    game.call_a_soldier("soldier")
    soldiers = game.squad(2)
    game.attach(RtsAi(game, [plan(soldiersGather="wood", waves=[{"at": 5, "size": 2}])]))
    assert [game.play(4).entity(id).item for id in soldiers] == ["wood", "wood"]
    assert [game.play(7).entity(id).order for id in soldiers] == ["attackMove", "attackMove"]


def test_no_more_soldiers_are_sent_to_gather_where_two_have_died_at_it(stage, plan):
    game = stage(tweak={"soldier": {"gathers": ["wood"]}})
    game.call_a_soldier("soldier")
    for node in game.nodes("p1"):
        if node.item == "wood":
            game.drain(node.id)
    game.add_node("wood", 30.5, 3.5)
    first = game.squad(2, 29, 5)
    game.attach(RtsAi(game, [plan(soldiersGather="wood", waves=False)]))
    assert [game.play(3).entity(id).item for id in first] == ["wood", "wood"]
    game.remove(*first)
    [later] = game.play(5).squad(1)
    assert game.play(10).entity(later).order == "idle"


def test_a_guarded_plan_sends_nobody_to_gather_under_a_tower(match):
    def workers_sent(**fields):
        game = match(extended=True, perNode=1, **fields)
        exposed = game.add_node("ore", 30.5, 3.5)
        game.spawn("p2", "tower", 32.5, 3.5)
        return [worker.target for worker in game.play(1).find("p1", "worker")].count(exposed)

    assert workers_sent() == 1
    assert workers_sent(guard={"ratio": 2}) == 0


def test_with_breach_a_gatherer_clears_the_node_that_walls_off_the_enemy(match, land):
    def is_open_later(**fields):
        game = match(land(rock=[(24, z) for z in range(25) if z != 12]), **fields)
        game.add_node("wood", 24.5, 12.5, amount=1)
        ours, theirs = (faction.start for faction in game.factions())
        assert game.path_length("p1", ours, theirs) is None
        return game.play(40).path_length("p1", ours, theirs) is not None

    assert is_open_later(breach=True)
    assert not is_open_later()
