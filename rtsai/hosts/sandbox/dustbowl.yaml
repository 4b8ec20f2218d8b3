# Dustbowl: a yard that builds, power, harvesters, stealth and walls. Play it with `--host dustbowl`.
# Lengths are in cells and times in seconds.
base: yard
start: {rifle: 2}
map: basins
defeat: noBuildings

# Harvesters bring in ore. Nobody gathers oil: a derrick stands on its node.
items:
  - {id: ore, stock: 2000, load: 100, seconds: 12, nodes: 4, amount: 6000}
  - {id: oil, nodes: 1}

buildings:
  - id: yard
    seconds: 60
    hp: 1500
    size: 3
    income: {ore: 2}
    makes: [plant, refinery, derrick, camp, factory, lab, turret, bunker, wall]
  - {id: plant, cost: {ore: 250}, seconds: 8, hp: 400, gives: {power: 100}}
  - {id: refinery, cost: {ore: 500}, seconds: 15, hp: 900, needs: {power: 30}, accepts: [ore], makes: [harvester]}
  - {id: derrick, cost: {ore: 200}, seconds: 10, hp: 300, size: 1, standsOn: oil, income: {oil: 1}}
  - {id: camp, cost: {ore: 300}, seconds: 12, hp: 700, needs: {power: 20}, makes: [rifle, brawler, dog, shade]}
  - {id: factory, cost: {ore: 700}, seconds: 20, hp: 1000, size: 3, needs: {power: 50}, requires: [refinery], makes: [tank, gun]}
  - {id: lab, cost: {ore: 400}, seconds: 15, hp: 500, needs: {power: 40}, requires: [camp], makes: [rounds, plating]}
  - {id: turret, cost: {ore: 400}, seconds: 12, hp: 400, size: 1, armour: 2, needs: {power: 30}, damage: 22, range: 7}
  - {id: bunker, cost: {ore: 200}, seconds: 10, hp: 700, armour: 1, carries: 5}
  - {id: wall, cost: {ore: 20}, seconds: 1, hp: 600, size: 1, armour: 3, tags: wall}

# Tanks beat rifles, brawlers beat tanks, and rifles beat brawlers. Guns outrange everything.
units:
  - {id: harvester, cost: {ore: 300}, seconds: 12, hp: 250, armour: 2, gathers: [ore], tags: vehicle}
  - {id: rifle, cost: {ore: 100}, seconds: 7, hp: 55, damage: 8, range: 5, tags: infantry, bonus: {vehicle: 0.7}}
  - {id: brawler, cost: {ore: 120}, seconds: 8, hp: 90, damage: 9, speed: 2.5, tags: infantry, bonus: {vehicle: 2.5}}
  - {id: dog, cost: {ore: 80}, seconds: 5, hp: 60, speed: 4, detects: 7}
  - {id: shade, cost: {ore: 300}, seconds: 16, hp: 55, damage: 12, range: 3, speed: 2.5, hidden: true, requires: [lab], tags: infantry}
  - {id: tank, cost: {ore: 350, oil: 20}, seconds: 15, hp: 240, armour: 3, damage: 30, reload: 1.5, range: 5, speed: 2.5, tags: vehicle}
  - {id: gun, cost: {ore: 400, oil: 40}, seconds: 18, hp: 110, armour: 1, damage: 60, reload: 4, range: 11, minRange: 3, sight: 11, speed: 1.6, tags: vehicle}

research:
  - {id: rounds, cost: {ore: 400}, seconds: 25, improves: [infantry], damage: 1.3}
  - {id: plating, cost: {ore: 400}, seconds: 25, improves: [infantry, vehicle], armour: 1.25}
