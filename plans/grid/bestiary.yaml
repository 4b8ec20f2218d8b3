# A war band for `rtsai demo grid`, in which each side fields one of every enemy.
skills:
  slash: {power: 9}
  cleave: {mp: 3, power: 14}
  stab: {power: 5}
  shoot: {minRange: 2, range: 6, power: 8}
  volley: {minRange: 3, range: 6, area: 1, power: 7}
  spark: {range: 4, power: 5}
  fireball: {mp: 4, range: 5, area: 1, power: 11}
  mend: {effect: heal, mp: 3, range: 4, power: 12}
  brace: {effect: support, mp: 2, range: 0}

enemies:
  - id: knight
    hp: 48
    mp: 8
    prefer: wounded
    actions:
      - {skill: slash, rating: 5}
      - {skill: cleave, rating: 4}
      - {skill: brace, rating: 4, when: [hp <= 40%, state.guarded == false]}

  - id: rogue
    hp: 30
    move: 2
    actionsPerTurn: 2
    prefer: wounded
    actions:
      - {skill: stab, rating: 5}

  - id: archer
    hp: 28
    prefer: wounded
    actions:
      - {skill: shoot, rating: 5}
      - {skill: volley, rating: 6, turns: {first: 2, every: 3}}
      - {skill: stab, rating: 2}

  - id: mage
    hp: 26
    mp: 16
    prefer: wounded
    actions:
      - {skill: fireball, rating: 6}
      - {skill: spark, rating: 4}

  - id: cleric
    hp: 30
    mp: 12
    prefer: [wounded, near]
    actions:
      - {skill: mend, rating: 7}
      - {skill: spark, rating: 5}
