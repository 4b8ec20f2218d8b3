# Cannons on tanks and on cyborgs, better generators, and attacks that know when to fall back.
id: hard
name: Hard
think: 1
tree:
  each:
    - squad: {name: Defence, muster: {use: DefendReaction}, do: {use: Defend}}
    - want: {factory: 1, lab: 1, truck: 4, hq: 1}
    - want: {r_wpn_cannon1mk1: 1, lab: 2, factory: 2}
    - {when: time > 6:00, want: {cyborg_factory: 2, generator2: 2}}
    - {when: time > 10:00, want: {r_wpn_cannon_damage: 3}}
    - use: ArmyWeights
      with:
        army:
          - {unit: machine_gun_tank, weight: 1}
          - {unit: cannon_tank, weight: 2}
          - {unit: cannon_cyborg, weight: 2}
        prerequisites: false
    - squad:
        name: Scouts
        muster: {use: SendScouts, with: {unit: tank, when: searching}}
        do: {use: Explore}
    - retarget: 60
      retreat: 0.7
      assemble: 20
      squad:
        name: Wave
        muster: {sequence: [{use: StrikeGate, with: {size: 25}}, {use: Depart}]}
        do: {use: Wave}
