id: raider
name: Raider
think: 1
trees:
  raid:
    takes: {prey: worker}
    selector:
      - {when: squad.health < 40%, move: base}
      - {attack: enemy, targets: $prey}
tree:
  each:
    - use: Gather
    - {use: SupplyGuard, with: {margin: 3}}
    - want: {worker: 10}
    - want: {knight: 6}
    - squad: {name: raiders, units: {knight: 3}, refill: true, do: {use: raid}}
    - sequence:
        - when: lost.soldiers >= 5 and (own.soldiers + 2 < $enemy.soldiers or alarm)
        - {emit: bloodied, once: true}
        - set: {angry: true}
