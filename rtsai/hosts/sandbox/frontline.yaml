# Frontline: squads that fight over points, and no workers. Play it with `--host frontline`.
# Lengths are in cells and times in seconds.
base: hq
start: {rifles: 2}
defeat: noBuildings
supplyCap: 40

items:
  - {id: men, stock: 500, nodes: 0}
  - {id: fuel, nodes: 0}

# The points pay nearly all the fuel, and the first side to score 1500 has won.
points: {income: {men: 1, fuel: 0.5}, seconds: 8, victory: 1500}

buildings:
  - id: hq
    seconds: 60
    hp: 2500
    size: 3
    armour: 2
    damage: 20
    range: 7
    provides: 40
    income: {men: 6, fuel: 0.2}
    makes: [scouts, rifles, barracks, depot, pillbox]
  - {id: barracks, cost: {men: 200, fuel: 10}, seconds: 20, hp: 800, makes: [gunners, rockets, mortar, drill]}
  - {id: depot, cost: {men: 250, fuel: 50}, seconds: 25, hp: 900, size: 3, requires: [barracks], makes: [tank]}
  - {id: pillbox, cost: {men: 150}, seconds: 15, hp: 700, armour: 2, carries: 3}

# A unit is a whole squad. Gunners mow down infantry, a tank shrugs them off, and rockets kill it.
units:
  - {id: scouts, cost: {men: 120}, seconds: 10, hp: 110, damage: 7, range: 4, speed: 3.2, sight: 10, tags: infantry}
  - {id: rifles, cost: {men: 180}, seconds: 14, hp: 200, damage: 12, range: 5, supply: 2, tags: infantry}
  - {id: gunners, cost: {men: 220, fuel: 10}, seconds: 16, hp: 170, damage: 7, reload: 0.4, range: 6, speed: 1.7, supply: 2, tags: infantry, bonus: {infantry: 1.3}}
  - {id: rockets, cost: {men: 200, fuel: 15}, seconds: 16, hp: 170, damage: 24, reload: 3, range: 6, supply: 2, tags: infantry, bonus: {vehicle: 4}}
  - {id: mortar, cost: {men: 240, fuel: 20}, seconds: 18, hp: 110, damage: 55, reload: 4, range: 11, minRange: 4, sight: 11, speed: 1.6, supply: 2, tags: infantry}
  - {id: tank, cost: {men: 380, fuel: 90}, seconds: 28, hp: 480, armour: 5, damage: 50, reload: 2, range: 6, speed: 2.6, supply: 4, tags: vehicle}

research:
  - {id: drill, cost: {men: 250, fuel: 40}, seconds: 30, improves: [infantry], damage: 1.2, armour: 1.15}
