# The sandbox's game. Copy this file, change it, and play it with `--rules`.
# Lengths are in cells and times in seconds.

# Each faction begins with a finished `base` at its starting position and these units beside it.
base: hq
start: {worker: 4}
supplyCap: 100

# A gatherer spends `seconds` at a node and carries `load` home.
# Each base, and each outlying field, has `nodes` nodes that hold `amount` apiece.
items:
  - {id: ore, stock: 300, load: 10, seconds: 7, nodes: 3, amount: 1600}
  - {id: wood, stock: 200, load: 10, seconds: 7, nodes: 3, amount: 1000}

buildings:
  - id: hq
    cost: {ore: 200, wood: 200}
    seconds: 60
    hp: 1200
    size: 3
    provides: 10
    accepts: [ore, wood]
    makes: [worker]
  - {id: house, cost: {wood: 50}, seconds: 15, hp: 250, size: 2, provides: 8}
  - {id: barracks, cost: {ore: 30, wood: 100}, seconds: 30, hp: 600, size: 3, makes: [soldier]}
  - {id: range, cost: {ore: 30, wood: 120}, seconds: 30, hp: 500, size: 3, makes: [archer]}
  - {id: forge, cost: {ore: 60, wood: 80}, seconds: 30, hp: 500, size: 2}
  - id: stable
    cost: {ore: 60, wood: 120}
    seconds: 35
    hp: 600
    size: 3
    requires: [forge]
    makes: [knight]

# For the same price, archers beat soldiers, knights beat archers, and soldiers beat knights.
# A unit strikes for `damage`, times its `bonus` against the target, every `reload` seconds.
units:
  - id: worker
    cost: {ore: 50}
    seconds: 12
    hp: 40
    damage: 3
    gathers: [ore, wood]
    makes: [hq, house, barracks, range, forge, stable]
  - id: soldier
    cost: {ore: 65}
    seconds: 16
    hp: 100
    damage: 8
    bonus: {knight: 2}
  - id: archer
    cost: {ore: 40, wood: 30}
    seconds: 18
    hp: 60
    damage: 9
    reload: 1.5
    range: 6
    bonus: {soldier: 2}
  - id: knight
    cost: {ore: 100, wood: 40}
    seconds: 26
    supply: 2
    hp: 200
    speed: 3
    damage: 16
    bonus: {archer: 1.5}
