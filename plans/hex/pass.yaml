# Two factions on either side of a mountain range with one pass, and a ford far to the south.
#   rtsai demo hex --file pass.yaml --report pass.html
hexes: |
  . . . f f . . ^ ^ ^ . . h h . . . .
   . . . f . . . ^ ^ . . . h . . . . .
  . . . . . . h . . . h . . . . f . .
   . . . . . . . . . . . . . . . . . .
  . . f . . . h . ^ . h . . . . . . .
   . . f f . . . ^ ^ . . . f f . . . .
  . . . . . m m ~ ~ ~ . . . f . . . .
   . . . . . . = = = m m . . . . . . .
  . h h . . . . = = = . . . . . h . .
   . . . . . . ~ ~ ~ ~ . . . . . . . .
terrain:
  "=": {name: ford, cost: 3}
points: [[5, 0], [12, 0], [8, 3], [3, 7], [14, 7]]
depots: [[5, 8], [12, 8]]
factions:
  - id: west
    capital: [1, 3]
  - id: east
    capital: [16, 3]
    units:
      - {at: [16, 3]}
      - {at: [15, 3]}
      - {at: [15, 2]}
      - {at: [14, 3], kind: cavalry}
      - {at: [15, 4], kind: cavalry}
    priorities:
      garrison: 1
      odds: 2
      army: {infantry: 1, cavalry: 2}
turns: 150
