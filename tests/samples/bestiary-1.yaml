format: 1
weights: rating
skills:
  bite: {power: 6}
  spit: {name: Acid spit, mp: 2, minRange: 2, range: 4, area: 1}
  snare: {tp: 20, range: 3, emptyCell: true}
  lick: {effect: heal, range: 0}
enemies:
  - id: newt
    name: Bog newt
    hp: 20
    mp: 4
    move: 2
    actionsPerTurn: 2
    targeting: weighted
    prefer: [wounded, near]
    actions:
      - {skill: bite, rating: 5}
      - {skill: spit, rating: 4}
      - {skill: snare, rating: 6, turns: {first: 2, every: 3}}
      - {skill: lick, rating: 7, when: [hp <= 30%, state.poisoned == false]}
