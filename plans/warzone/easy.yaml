# One factory of machine guns, which leave in small waves and never defend the base.
id: easy
name: Easy
think: 3
tree:
  each:
    - want: {factory: 1, lab: 1}
    - {use: ArmyWeights, with: {army: [{unit: machinegun, weight: 1}], cap: 15}}
    - retarget: 60
      squad:
        name: Wave
        muster:
          sequence:
            - {use: WaveGate, with: {waves: [{at: "10:00", size: 6}], every: 4:00}}
            - use: Depart
        do: {use: Wave}
