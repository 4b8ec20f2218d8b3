# Plays to win, with an opening for each lie of the land.
# Times are seconds, at ten cycles a second; lengths are cells.
id: expert
name: Expert
think: 1
supplyMargin: 0     # microRTS has no supply

# With room to grow, it masses archers, who kill workers and heavy troops before those can strike.
workers: 3
saveUp: true
breach: true
build:
  - {type: Barracks, keep: 1, when: own.Worker >= 2}
  - {type: Barracks, keep: 3, when: stock.minerals >= 8}
army:
  - {unit: Ranged, weight: 3}
  - {unit: Heavy, weight: 4, when: enemy.Light > 0}   # too fast for archers alone
  - {unit: Light, weight: 1, when: enemy.Ranged > 0}
  - {unit: Worker, weight: 1, when: lead < 1}

defend: true
guard: {radius: 6, ratio: 3, linger: 1, recall: true}
rally: 25%
retarget: 30
waves: false
strikes:
  - {size: 1, when: [own.soldiers >= 3, lead >= 1.2]}
  - {size: 1, when: lead >= 2.5}
  - {size: 1, when: time >= 200}

openings:
  # Both sides have troops at once, so the first two must stand up to either kind.
  - name: armed
    when: [time < 1, own.Barracks >= 1]
    set:
      build: [{type: Barracks, keep: 1, when: own.Worker >= 2}]
      army:
        - {unit: Heavy, weight: 1}
        - {unit: Heavy, weight: 4, when: enemy.Light > 0}
        - {unit: Ranged, weight: 4, when: enemy.Heavy > 0}
        - {unit: Light, weight: 1, when: enemy.Ranged > 0}
        - {unit: Worker, weight: 1}

  # A few bases face to face: workers go for the bases, and only the surplus builds.
  - name: brawl
    when: [map.distance <= 14, own.Base >= 2, own.Base <= 4]
    set:
      saveUp: false
      build: [{type: Barracks, keep: 2, when: stock.minerals >= 7}]
      army: [{unit: Worker, weight: 1}, {unit: Heavy, weight: 1}]
      defend: false
      guard: null
      rally: null
      strikes: [{size: 1}]
      targets: [Base]

  - name: several bases
    when: own.Base >= 2
    set:
      workers: 10
      army: [{unit: Worker, weight: 1}, {unit: Ranged, weight: 2}, {unit: Heavy, weight: 4, when: enemy.Light > 0}]
      build:
        - {type: Barracks, keep: 2, spread: true}
        - {type: Barracks, keep: 4, spread: true, when: stock.minerals >= 8}
      strikes: [{size: 1, when: own.soldiers >= 2}]

  # Behind a wall nothing can rush it, and the first archer at the wall shoots the miners.
  - name: race to the wall
    when: map.open == false
    until: own.Barracks >= 1
    set:
      workers: 2
      breach: false
      build: [{type: Barracks, keep: 1, forward: 40%}]
      army: [{unit: Ranged, weight: 1}]
  - name: hold the wall
    when: map.open == false
    set:
      workers: 2
      breach: false
      build:
        - {type: Barracks, keep: 1, forward: 40%}
        - {type: Barracks, keep: 3, when: stock.minerals >= 10}
      army: [{unit: Ranged, weight: 1}, {unit: Heavy, weight: 1, when: own.Ranged >= 2}]
      guard: {radius: 3, ratio: 3, linger: 1}
      rally: 70%
      strikes: [{size: 1}]

  # A rush arrives before any barracks: the base never stops, and only the surplus builds.
  - name: close quarters
    when: map.distance <= 18
    set:
      workers: 2
      saveUp: false
      build: [{type: Barracks, keep: 1, forward: -10%, when: [own.Worker >= 3, stock.minerals >= 6]}]
      army: [{unit: Worker, weight: 1}, {unit: Ranged, weight: 2}]
      guard: {radius: 4, ratio: 2, linger: 1}
      rally: 30%
      strikes:
        - {size: 1, when: own.soldiers >= 1}
        - {size: 1, when: lead >= 2.5}
        - {size: 1, when: time >= 200}

  # With time or stock to spare, the forecast says when another barracks pays.
  - name: room to grow
    when: time < 1 and stock.minerals >= 15 or map.distance > 30
    set:
      build: [{type: Barracks, keep: 1, when: own.Worker >= 2}]
      nodes: [{use: LookAhead, before: defence}, {use: ChooseProducers, before: army}]
      rally: 10%
