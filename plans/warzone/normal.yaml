# Two factories of light tanks, with a little research. It defends itself.
id: normal
name: Normal
think: 2
tree:
  each:
    - squad: {name: Defence, muster: {use: DefendReaction}, do: {use: Defend}}
    - want: {factory: 1, lab: 1, truck: 3, hq: 1}
    - want: {r_wpn_cannon1mk1: 1, factory: 2}
    - use: ArmyWeights
      with:
        army: [{unit: machine_gun_tank, weight: 1}, {unit: cannon_tank, weight: 1}]
        prerequisites: false
        cap: 40
    - squad:
        name: Scouts
        muster: {use: SendScouts, with: {unit: tank, when: searching}}
        do: {use: Explore}
    - retarget: 60
      squad:
        name: Wave
        muster:
          sequence:
            - {use: WaveGate, with: {waves: [{at: "12:00", size: 15}], every: 4:00, growth: 3}}
            - use: Depart
        do: {use: Wave}
