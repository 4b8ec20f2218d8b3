# A game with one of everything, in round figures, for the tests of air, sea and abilities.
races:
  - {id: north, base: hq, start: {worker: 4}}
  - {id: south, base: nest, start: {worker: 2, hawk: 1}}
items:
  - {id: ore, stock: 2000, seconds: 5, amount: 3000}
buildings:
  - id: hq
    cost: {ore: 200}
    seconds: 20
    hp: 600
    size: 3
    accepts: [ore]
    makes: [worker, soldier, archer, monk, mage, balloon]
  - {id: castle, upgradeOf: hq, cost: {ore: 100}, seconds: 10, hp: 1200, accepts: [ore], makes: [worker, mortar]}
  - {id: nest, seconds: 20, hp: 600, size: 3, accepts: [ore], makes: [worker, hawk]}
  - {id: house, cost: {ore: 50}, seconds: 5, hp: 200, requires: [hq]}
  - {id: dock, cost: {ore: 100}, seconds: 10, hp: 400, shore: true, makes: [ferry, galley]}
  - {id: tower, cost: {ore: 100}, seconds: 10, hp: 400, damage: 20, range: 7}
  - id: silo
    cost: {ore: 300}
    seconds: 10
    hp: 400
    abilities: [{id: rocket, effect: damage, amount: 150, radius: 3, range: 500, cooldown: 120}]
units:
  - {id: worker, cost: {ore: 50}, seconds: 5, hp: 40, damage: 3, gathers: [ore], makes: [hq, house, dock, tower, silo]}
  - {id: soldier, cost: {ore: 60}, seconds: 5, hp: 100, damage: 10}
  - {id: archer, cost: {ore: 60}, seconds: 5, hp: 60, damage: 6, range: 6}
  - {id: mortar, cost: {ore: 120}, seconds: 5, hp: 60, damage: 20, reload: 4, range: 7, splash: 1.5, canHit: [ground, water]}
  - {id: hawk, cost: {ore: 90}, seconds: 5, hp: 60, damage: 9, range: 3, speed: 4, moves: air}
  - {id: ferry, cost: {ore: 80}, seconds: 5, hp: 200, speed: 4, moves: water, carries: 4, tags: [carrier]}
  - {id: balloon, cost: {ore: 150}, seconds: 5, hp: 150, speed: 3, moves: air, carries: 2}
  - {id: galley, cost: {ore: 150}, seconds: 5, hp: 300, damage: 20, range: 6, speed: 3, moves: water}
  - id: monk
    cost: {ore: 80}
    seconds: 5
    hp: 50
    abilities:
      - {id: bless, effect: heal, amount: 20, range: 4, cooldown: 3}
      - {id: convert, effect: capture, range: 5, cooldown: 60}
  - id: mage
    cost: {ore: 150}
    seconds: 5
    hp: 50
    abilities: [{id: storm, effect: damage, amount: 30, radius: 2, range: 7, cooldown: 60}]
  - id: witch
    cost: {ore: 150}
    seconds: 5
    hp: 50
    abilities:
      - {id: rage, effect: boost, amount: 2, seconds: 5, range: 6, cooldown: 30}
      - {id: sleep, effect: stun, seconds: 6, range: 7, cooldown: 30}
      - {id: call, effect: summon, summons: soldier, amount: 2, range: 4, cooldown: 60}
