id: expert
name: Expert
think: 1
workers: 3
supplyMargin: 0
saveUp: true
breach: true
build:
  - {type: Barracks, keep: 1, when: own.Worker >= 2}
  - {type: Barracks, keep: 3, when: stock.minerals >= 8}
army:
  - {unit: Ranged, weight: 3}
  - {unit: Light, weight: 4, when: enemy.Light > 0}
  - {unit: Light, weight: 1, when: enemy.Ranged > 0}
  - {unit: Worker, weight: 1, when: lead < 1}
waves: [{at: 10000, size: 1}]
every: 3600
growth: 0
defend: true
guard: {radius: 6, ratio: 3, linger: 1, recall: true}
strikes:
  - {size: 1, when: [own.soldiers >= 3, lead >= 1.2]}
  - {size: 1, when: lead >= 2.5}
  - {size: 1, when: time >= 200}
retarget: 30
rally: 25%
openings:
  - name: armed
    when: [time < 1, own.Barracks >= 1]
    set:
      workers: 3
      army:
        - {unit: Light, weight: 1}
        - {unit: Ranged, weight: 1}
        - {unit: Light, weight: 4, when: enemy.Light > 0}
        - {unit: Ranged, weight: 4, when: enemy.Heavy > 0}
  - name: brawl
    when: [map.distance <= 14, own.Base >= 2]
    set:
      workers: 3
      saveUp: false
      build: [{type: Barracks, keep: 1, when: [enemy.Ranged > 0, stock.minerals >= 5]}]
      army: [{unit: Worker, weight: 1}, {unit: Light, weight: 1}]
      defend: false
      rally: null
      strikes: [{size: 1}]
      targets: [Base]
  - name: twin
    when: own.Base >= 2
    set:
      workers: 6
      build:
        - {type: Barracks, keep: 2, spread: true}
        - {type: Barracks, keep: 4, spread: true, when: stock.minerals >= 8}
      strikes: [{size: 1, when: own.soldiers >= 2}]
  - name: walled
    when: map.open == false
    until: own.Barracks >= 1
    set:
      workers: 2
      breach: false
      build: [{type: Barracks, keep: 1, forward: 40%}]
      army: [{unit: Ranged, weight: 1}]
  - name: walled2
    when: map.open == false
    set:
      build:
        - {type: Barracks, keep: 1, forward: 40%}
        - {type: Barracks, keep: 2, when: stock.minerals >= 8}
      army: [{unit: Ranged, weight: 1}, {unit: Light, weight: 1, when: map.open == true}]
      guard: {radius: 3, ratio: 2, linger: 1}
      rally: 70%
      strikes: [{size: 1}]
  - name: close
    when: map.distance <= 18
    set:
      workers: 2
      saveUp: false
      build: [{type: Barracks, keep: 1, forward: -10%, when: [own.Worker >= 3, stock.minerals >= 6]}]
      army: [{unit: Worker, weight: 1}, {unit: Ranged, weight: 2}]
      guard: {radius: 4, ratio: 2, linger: 1}
      rally: 30%
      strikes: [{size: 1, when: own.soldiers >= 1}, {size: 1, when: lead >= 2.5}, {size: 1, when: time >= 200}]
  - name: far
    when: map.distance > 30
    set: {workers: 5}
