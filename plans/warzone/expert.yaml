id: expert
name: Expert
think: 1

tree:
  each:
    - {use: RallyPoint, with: {at: {forward: 25%}}}
    - squad:
        name: Defence
        muster: {use: DefendReaction, with: {ratio: 2, linger: 5}}
        do: {use: Defend}
    - want: {factory: 1}
    - want: {lab: 1}
    - want: {truck: 5}
    - want: {generator: 1}
    - want: {lab: 2}
    - want: {hq: 1}
    - want: {r_wpn_cannon1mk1: 1}
    - want: {r_struc_factory_cyborg: 1}
    - {when: done.hq >= 1, want: {factory: 2, lab: 3}}
    - want: {r_struc_powermodulemk1: 1}
    - {when: done.r_struc_factory_cyborg >= 1, want: {cyborg_factory: 2}}
    - {when: done.r_struc_powermodulemk1 >= 1, want: {generator2: 3}}
    - want: {r_vehicle_prop_halftracks: 1, r_wpn_cannon_damage: 2}
    - when: time > 6:00
      want: {r_cyborg_metals: 3, r_wpn_cannon_damage: 6, r_vehicle_metals: 2}
    - use: ArmyWeights
      with:
        prerequisites: false
        army:
          - {unit: machine_gun_tank, weight: 1, when: done.r_wpn_cannon1mk1 < 1}
          - {unit: cannon_tank, weight: 2}
          - {unit: cannon_cyborg, weight: 3}
          - {unit: machine_gun_cyborg, weight: 1}
    - {use: Surplus, with: {pile: 300}}
    - retarget: 30
      retreat: 0.7
      assemble: 15
      squad:
        name: Wave
        muster:
          sequence:
            - selector:
                - {use: StrikeGate, with: {size: 25}}
                - {when: attacking >= 12, use: StrikeGate, with: {size: 4}}
            - use: Depart
        do: {use: Wave}
    - use: Produce
    - use: Rally
