id: tree
name: Tree
think: 1
retreat: 0.8
places: {ford: {forward: 40%}}
triggers: {early: time > 0:20}
stances:
  - {name: wary, when: since.early > 1:00, set: {retreat: 1.2}, scale: {squads.raiders.units: 2}}
trees:
  post: {takes: {at: base, seconds: 9}, sequence: [move: $at, {hold: $at, for: $seconds}]}
  raid:
    takes: {prey: worker, careful: true}
    selector:
      - {enabled: $careful, when: squad.health < 40%, move: base}
      - {attack: enemy, targets: $prey}
  wave: [emit: charge, use: Wave]
tree:
  each:
    - use: Gather
    - {use: SupplyGuard, with: {margin: 3}}
    - use: Rebuild
    - want: {worker: 8}
    - {want: {barracks: 1}, at: ford}
    - {want: {ranged: 2, soldier: 6}, until: lost.soldiers * 2 > $killed.soldiers + 9}
    - {set: {n: $var.n + 1}, cooldown: 5}
    - {start: var.n == 2, for: 5:00, random: [{emit: a, weight: 2, once: true}, not: {when: alarm}]}
    - squad: {name: Defence, muster: {use: DefendReaction}, do: {use: Defend}}
    - squad:
        name: raiders
        units: {soldier: 1}
        refill: true
        do: [{use: post, with: {at: ford}}, use: raid]
    - squad:
        name: Wave
        muster: {sequence: [{use: WaveGate, with: {waves: [{at: 2:20, size: 1}], every: 60}}, use: Depart]}
        do: {use: Wave}
    - use: Tactics
