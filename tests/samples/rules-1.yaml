# The sandbox's game with every optional rule: research, repair, a drop site, farms, a tower,
# a unit that only arrows can hit, and one that a faction may have just once.

base: hq
start: {worker: 4}
supplyCap: 100

items:
  - {id: ore, stock: 300, load: 10, seconds: 7, nodes: 3, amount: 1600}
  - {id: wood, stock: 200, load: 10, seconds: 7, nodes: 3, amount: 1000}
  # The wild food soon runs out, and farms take over.
  - {id: food, stock: 100, load: 10, seconds: 7, nodes: 1, amount: 300}

buildings:
  - id: hq
    cost: {ore: 200, wood: 200}
    seconds: 60
    hp: 1200
    size: 3
    provides: 10
    accepts: [ore, wood, food]
    makes: [worker, carts]
  - {id: house, cost: {wood: 50}, seconds: 15, hp: 250, size: 2, provides: 8}
  # A drop site shortens the walk from outlying nodes.
  - {id: depot, cost: {wood: 60}, seconds: 15, hp: 300, size: 2, accepts: [ore, wood, food]}
  # A finished farm is a node that never runs dry, with room for `slots` gatherers.
  - {id: farm, cost: {wood: 50}, seconds: 15, hp: 150, size: 2, yields: food, slots: 2}
  - id: barracks
    cost: {ore: 30, wood: 100}
    seconds: 30
    hp: 600
    size: 3
    makes: [soldier, champion]
  - id: range
    cost: {ore: 30, wood: 120}
    seconds: 30
    hp: 500
    size: 3
    makes: [archer, balloon]
  - {id: forge, cost: {ore: 60, wood: 80}, seconds: 30, hp: 500, size: 2, makes: [blades, mail]}
  - id: stable
    cost: {ore: 60, wood: 120}
    seconds: 35
    hp: 600
    size: 3
    requires: [forge]
    makes: [knight]
  - {id: tower, cost: {ore: 50, wood: 100}, seconds: 30, hp: 400, size: 1, damage: 12, range: 7}

units:
  - id: worker
    cost: {ore: 50}
    seconds: 12
    hp: 40
    damage: 3
    bonus: {balloon: 0}  # A bonus of 0 means that it cannot hit that type at all.
    gathers: [ore, wood, food]
    repairs: true
    makes: [hq, house, depot, farm, barracks, range, forge, stable, tower]
  - id: soldier
    cost: {ore: 65}
    seconds: 16
    hp: 100
    damage: 8
    bonus: {knight: 2, balloon: 0}
  - id: archer
    cost: {ore: 40, wood: 30}
    seconds: 18
    hp: 60
    damage: 9
    reload: 1.5
    range: 6
    bonus: {soldier: 2}
  - id: knight
    cost: {ore: 80, wood: 20, food: 40}
    seconds: 26
    supply: 2
    hp: 200
    speed: 3
    damage: 16
    bonus: {archer: 1.5, balloon: 0}
  - id: balloon
    cost: {ore: 60, wood: 90}
    seconds: 30
    requires: [forge]
    supply: 2
    hp: 80
    speed: 2.5
    sight: 10
    damage: 12
    reload: 2
    range: 3
  - id: champion
    cost: {ore: 150, food: 100}
    seconds: 40
    requires: [blades]
    limit: 1
    supply: 3
    hp: 500
    damage: 30
    bonus: {balloon: 0}

# A technology multiplies figures of the types that it `improves`.
research:
  - {id: carts, cost: {wood: 100, food: 50}, seconds: 30, improves: [worker], load: 1.3}
  - id: blades
    cost: {ore: 100, food: 50}
    seconds: 40
    improves: [soldier, archer, knight]
    damage: 1.25
  - id: mail
    cost: {ore: 150, food: 50}
    seconds: 40
    requires: [blades]
    improves: [soldier, archer, knight]
    armour: 1.25
