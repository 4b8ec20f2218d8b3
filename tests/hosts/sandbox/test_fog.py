from rtsai.hosts.game import Seat


def seen(game, faction="p1"):
    return [enemy.id for enemy in game.enemies(faction)]


def test_a_faction_sees_what_its_team_sees(field):
    game = field(fog=True, seats=[Seat("p1", 1), Seat("p2", 2), Seat("p3", 1)])
    game.spawn("p1", "worker", 5, 5)
    near, far = game.spawn("p2", "worker", 13, 5), game.spawn("p2", "worker", 14, 5)
    assert seen(game) == [near]
    assert game.in_sight("p1", [(13.5, 5.5), (14.5, 5.5)]) == [True, False]
    ally = game.spawn("p3", "worker", 20, 5)
    assert seen(game) == [near, far]
    game.remove(ally)
    assert seen(game) == [near]


def test_an_enemy_in_plain_view_keeps_its_orders_and_queue_to_itself(field):
    game = field()
    game.train("p2", game.spawn("p2", "hq", 30.5, 5.5), "worker", 1)
    game.gather("p2", [game.spawn("p2", "worker", 25, 5)], game.add_node("ore", 22.5, 5.5))
    shown = [(e.order, e.target, e.item, e.queue) for e in game.enemies("p1")]
    assert shown == [("idle", None, None, ())] * 2


def test_no_query_gives_away_what_happens_in_the_fog(field):
    def answers(busy):
        game = field(wall=18, fog=True)
        game.spawn("p1", "worker", 2, 2)
        node = game.add_node("ore", 35.5, 5.5)
        if busy:
            game.spawn("p2", "house", 20, 19)
            game.gather("p2", [game.spawn("p2", "worker", 34, 5)], node)
        game.run_until(10)
        return (
            game.enemies("p1"),
            game.nodes("p1"),
            game.find_site("p1", "house", [(34, 5)]),
            game.path_length("p1", (2, 2), (30, 2)),
        )

    assert answers(busy=True) == answers(busy=False)


def test_a_site_sees_nothing_until_work_on_it_begins(field):
    game = field(fog=True)
    enemy, builder = game.spawn("p2", "worker", 38, 5), game.spawn("p1", "worker", 2, 5)
    game.place("p1", builder, "house", 31, 5)
    assert seen(game) == []
    game.run_until(15)
    game.remove(builder)
    assert seen(game) == [enemy]


def test_a_target_that_outruns_sight_is_given_up(field):
    game = field(fog=True)
    soldier, knight = game.spawn("p1", "soldier", 2, 5), game.spawn("p2", "knight", 8, 5)
    game.attack("p1", [soldier], knight)
    game.move("p2", [knight], 39, 5)
    game.run_until(5)
    assert (game.entity(soldier).order, seen(game)) == ("idle", [])


def test_a_hit_names_only_an_attacker_that_is_seen(field, rules_with):
    game = field(fog=True, rules=rules_with(house={"sight": 2}))
    hits = []
    game.on("combat.damaged", hits.append)
    house, archer = game.spawn("p1", "house", 5, 5), game.spawn("p2", "archer", 10, 5)
    game.step()
    game.spawn("p1", "farm", 18, 5)
    game.run_until(2)
    assert [(h.faction, h.target, h.type, h.attacker, h.x, h.z, h.at) for h in hits] == [
        ("p1", house, "house", None, 5, 5, 0.25),
        ("p1", house, "house", archer, 5, 5, 1.75),
    ]
