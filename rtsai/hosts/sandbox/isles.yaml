# Isles: two unlike races on an island map. Play it with `--host isles`.
# Lengths are in cells and times in seconds.

# The north has heavy troops, healers and ships. The south has quick troops, mages and fliers.
races:
  - {id: north, base: hall, start: {serf: 5}}
  - {id: south, base: temple, start: {acolyte: 5}}
map: islands
defeat: noBuildings
supplyCap: 80

items:
  - {id: ore, stock: 300, load: 10, seconds: 6, nodes: 3, amount: 1800}
  - {id: wood, stock: 250, load: 10, seconds: 6, nodes: 3, amount: 1000}

buildings:
  # The north
  - {id: hall, cost: {ore: 150, wood: 200}, seconds: 50, hp: 1200, size: 3, provides: 12, accepts: [ore, wood], makes: [serf]}
  - {id: castle, upgradeOf: hall, cost: {ore: 200, wood: 100}, seconds: 40, hp: 1800, provides: 20, accepts: [ore, wood], makes: [serf], damage: 10, range: 6}
  - {id: cottage, cost: {wood: 50}, seconds: 15, hp: 250, provides: 10}
  - {id: barracks, cost: {ore: 30, wood: 110}, seconds: 30, hp: 600, size: 3, makes: [pikeman, crossbow]}
  - {id: abbey, cost: {ore: 50, wood: 80}, seconds: 30, hp: 400, makes: [monk]}
  - {id: foundry, cost: {ore: 60, wood: 100}, seconds: 30, hp: 500, requires: [castle], makes: [mortar]}
  - {id: dock, cost: {wood: 80}, seconds: 20, hp: 500, shore: true, makes: [ferry, galley]}
  - id: bombard
    cost: {ore: 300, wood: 200}
    seconds: 60
    hp: 500
    requires: [castle]
    limit: 1
    abilities: [{id: salvo, effect: damage, amount: 45, radius: 2.5, range: 300, cooldown: 2:00}]

  # The south
  - {id: temple, cost: {ore: 150, wood: 200}, seconds: 50, hp: 1200, size: 3, provides: 12, accepts: [ore, wood], makes: [acolyte]}
  - {id: sanctum, upgradeOf: temple, cost: {ore: 200, wood: 100}, seconds: 40, hp: 1800, provides: 20, accepts: [ore, wood], makes: [acolyte], damage: 10, range: 6}
  - {id: tent, cost: {wood: 50}, seconds: 15, hp: 250, provides: 10}
  - {id: lodge, cost: {ore: 30, wood: 110}, seconds: 30, hp: 600, size: 3, makes: [dervish, slinger]}
  - {id: circle, cost: {ore: 50, wood: 80}, seconds: 30, hp: 400, makes: [mage]}
  - {id: roost, cost: {wood: 100}, seconds: 25, hp: 500, makes: [hawk, balloon]}
  - id: obelisk
    cost: {ore: 300, wood: 200}
    seconds: 60
    hp: 500
    requires: [sanctum]
    limit: 1
    abilities: [{id: mirage, effect: stun, seconds: 6, radius: 3, range: 300, cooldown: 1:30}]

# A weapon whose range is over 1.5 can hit fliers, unless `canHit` says otherwise.
units:
  # The north
  - {id: serf, cost: {ore: 50}, seconds: 11, hp: 40, damage: 3, gathers: [ore, wood], makes: [hall, cottage, barracks, abbey, foundry, dock, bombard]}
  - {id: pikeman, cost: {ore: 70}, seconds: 16, hp: 110, damage: 9}
  - {id: crossbow, cost: {ore: 45, wood: 30}, seconds: 17, hp: 60, damage: 10, reload: 1.5, range: 6, bonus: {hawk: 1.5}}
  - id: monk
    cost: {ore: 50, wood: 30}
    seconds: 18
    hp: 60
    damage: 2
    range: 5
    canHit: ground
    tags: caster
    abilities: [{id: bless, effect: heal, amount: 24, range: 5, cooldown: 2.5}]
  - {id: mortar, cost: {ore: 100, wood: 60}, seconds: 24, supply: 2, hp: 90, speed: 1.6, damage: 22, reload: 3, range: 8, sight: 9, splash: 1, canHit: [ground, water]}
  - {id: ferry, cost: {wood: 70}, seconds: 12, supply: 0, hp: 350, speed: 4, moves: water, carries: 8}
  - {id: galley, cost: {ore: 90, wood: 80}, seconds: 22, supply: 2, hp: 240, speed: 3.5, moves: water, damage: 18, reload: 1.5, range: 7}

  # The south
  - {id: acolyte, cost: {ore: 50}, seconds: 11, hp: 40, damage: 3, gathers: [ore, wood], makes: [temple, tent, lodge, circle, roost, obelisk]}
  - {id: dervish, cost: {ore: 65}, seconds: 15, hp: 100, speed: 2.8, damage: 9}
  - {id: slinger, cost: {ore: 40, wood: 25}, seconds: 14, hp: 60, damage: 7, range: 6, bonus: {hawk: 2, balloon: 1.5}}
  - id: mage
    cost: {ore: 80, wood: 50}
    seconds: 24
    hp: 60
    damage: 3
    range: 6
    canHit: ground
    tags: caster
    abilities: [{id: storm, effect: damage, amount: 30, radius: 1.5, range: 8, cooldown: 20}]
  - {id: hawk, cost: {ore: 80, wood: 40}, seconds: 20, supply: 2, hp: 100, speed: 4, moves: air, damage: 11, range: 3, requires: [sanctum]}
  - {id: balloon, cost: {wood: 70}, seconds: 12, supply: 0, hp: 260, speed: 3, moves: air, carries: 6}
