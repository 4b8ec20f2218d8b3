# Race for the oil, hold it with machine guns, and then roll forward with cannons on half-tracks,
# which the enemy's machine guns barely scratch. Research waits until the army can spare the power.
id: expert
name: Expert
think: 1

trees:
  opening:
    each:
      - want: {truck: 4}
      - {when: time < 2:30, want: {truck: 7}}
      - want: {factory: 2, lab: 1}
      - {when: own.derrick >= 3, use: KeepCapacities}   # derricks are free, so they come first
      - {use: ClaimIncome, with: {reach: 60%}}
      - {when: done.lab >= 1, want: {hq: 1, lab: 2}}

  progress:
    each:
      - want: {r_wpn_cannon1mk1: 1, r_vehicle_prop_halftracks: 1, r_struc_powermodulemk1: 1}
      - {when: done.r_struc_powermodulemk1 >= 1, want: {generator2: 3}}
      - {when: done.r_wpn_cannon1mk1 >= 1, want: {r_wpn_cannon_damage: 1}}
      - {when: own.soldiers >= 8 and time > 7:00, want: {r_wpn_cannon_damage: 3, cyborg_factory: 1}}
      - when: own.soldiers >= 14 and time > 9:00
        want:
          lab: 3
          r_vehicle_metals: 3
          r_vehicle_body05: 1
          factory2: 2
          r_wpn_cannon_damage: 6
          r_cyborg_metals: 3
      - when: own.soldiers >= 20 and time > 18:00
        want: {lab2: 3, r_struc_research_upgrade: 4, r_wpn_cannon4amk1: 1, r_vehicle_body11: 1, factory3: 2}

  holdOrFallBack:
    selector:
      - {when: squad.odds < 0.7 and near.base.enemy < 1, move: base}
      - use: Defend

tree:
  each:
    - selector:
        - {when: odds < 1, use: RallyPoint, with: {at: {forward: 15%}}}
        - {use: RallyPoint, with: {at: {forward: 35%}}}
    - squad:
        name: Defence
        muster: {use: DefendReaction, with: {ratio: 5, linger: 3, radius: 8}}
        do: {use: holdOrFallBack}
    - want: {factory: 1}                                # both trucks build it
    - {when: done.factory >= 1 or time > 2:00, use: opening}
    - {when: done.lab >= 1, use: progress}
    - when: done.hq >= 1
      use: ArmyWeights
      with:
        prerequisites: false
        counter: 1
        army:
          - {unit: machine_gun_tank, weight: 1, when: done.r_wpn_cannon1mk1 < 1}
          - {unit: cannon_tank, weight: 3, when: done.r_wpn_cannon1mk1 >= 1}
          - {unit: cannon_cyborg, weight: 2, when: done.cyborg_factory >= 1}
          - {unit: machine_gun_cyborg, weight: 1, when: done.cyborg_factory >= 1}
    - {when: time > 7:00, use: Surplus, with: {pile: 200}}
    - squad:                                            # one unit left alive is not beaten
        name: Scouts
        muster: {use: SendScouts, with: {unit: tank, when: searching}}
        do: {use: Explore}
    - retarget: 30
      retreat: 1
      assemble: 15
      squad:
        name: Wave
        muster:
          sequence:
            - selector:
                - {use: StrikeGate, with: {size: 10}}
                - {when: attacking >= 7, use: StrikeGate, with: {size: 2}}
            - use: Depart
        do: {use: Wave}
    - {use: Produce, with: {builders: {factory: 2, hq: 2}}}
    - use: Rally
    - {use: Tactics, with: {kite: false, pullBack: false}}
