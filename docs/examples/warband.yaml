# A whole opponent as a tree, with no shorthand. The earlier a want, the sooner it is paid for.
id: warband
name: Warband
think: 1

trees:
  campaign:                       # a subtree, for any squad to use
    selector:
      - {when: squad.health < 35%, move: base}
      - {attack: enemy, retreat: 0.7}

tree:
  each:
    - use: Gather
    - squad: {name: Defence, muster: {use: DefendReaction}, do: {use: Defend}}
    - use: SupplyGuard
    - want: {worker: 9}
    - want: {archer: 4}           # it works out the range
    - want: {worker: 16}
    - want: {barracks: 1, range: 2}
    - use: ArmyWeights
      with: {army: [{unit: archer, weight: 2}, {unit: soldier, weight: 1}]}
    - squad:
        name: army
        when: own.soldiers >= 14  # those in training count too
        againAfter: 0:45
        do: {use: campaign}
    - {when: lost.soldiers >= 10, emit: bloodied, once: true}
    - use: Tactics
