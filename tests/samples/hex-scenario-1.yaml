format: 1
hexes: |
  . . f . . . h . . .
   . . . . . . . . . .
  . . . m = . . f . .
   . . . ~ ^ . . . . .
terrain:
  "=": {name: ford, cost: 2, cover: 10%}
points: [[3, 0], [6, 2]]
depots: [[2, 3]]
factions:
  - id: west
    capital: [0, 1]
    holds: [[2, 3]]
  - id: east
    capital: [9, 1]
    units: [{at: [8, 1]}, {at: [8, 2], kind: cavalry}]
    priorities: {garrison: 1, odds: 2.5}
startingUnits: 6
priorities: {assaultSize: 3, breakOff: 40%, support: true}
rules: {sight: 3, capitalIncome: 4}
turns: 80
