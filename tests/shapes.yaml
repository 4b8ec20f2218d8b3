# A game with each mechanic that a game of gatherers and builders lacks.
base: yard
start: {rifle: 3}                                  # a game needs no workers
items:
  - {id: cash, stock: 2000, nodes: 0}              # nobody gathers it
  - {id: oil, nodes: 2}
points: {income: {cash: 1}, seconds: 8, victory: 600}
buildings:
  - {id: yard, seconds: 60, hp: 1500, size: 3, income: {cash: 5}, makes: [plant, camp, derrick, bunker, wall]}
  - {id: plant, cost: {cash: 300}, seconds: 10, hp: 400, gives: {power: 100}}
  - {id: camp, cost: {cash: 400}, seconds: 15, hp: 800, needs: {power: 40}, makes: [rifle, spy, dog, gun, rounds]}
  - {id: derrick, cost: {cash: 200}, seconds: 15, hp: 300, size: 1, standsOn: oil, income: {oil: 1}}
  - {id: bunker, cost: {cash: 300}, seconds: 15, hp: 600, carries: 4}
  - {id: wall, cost: {cash: 20}, seconds: 2, hp: 500, size: 1, tags: wall}
units:
  - {id: rifle, cost: {cash: 100}, seconds: 6, hp: 50, damage: 8, range: 4, tags: infantry, bonus: {vehicle: 0.3}}
  - {id: spy, cost: {cash: 250}, seconds: 12, hp: 40, damage: 12, hidden: true}
  - {id: dog, cost: {cash: 80}, seconds: 5, hp: 20, speed: 4, detects: 6}
  - {id: gun, cost: {cash: 400, oil: 40}, seconds: 18, hp: 120, armour: 3, damage: 60, reload: 4, range: 11, minRange: 3, tags: vehicle}
research:
  - {id: rounds, cost: {cash: 500}, seconds: 30, improves: [infantry], damage: 1.25}
