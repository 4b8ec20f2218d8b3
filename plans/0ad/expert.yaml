# Out-grow the enemy with soldiers who work, beat their attacks at home, and then take their
# civic centre with one army. The rest of their town falls with its territory.
id: expert
name: Expert
think: 1

workers: 50
gather: {food: 42%, wood: 51%, stone: 6%, metal: 1%}
rebalance: 400
soldiersGather: [wood, stone, metal]  # women farm twice as fast
farms: {type: field, within: 45, when: own.field < 9}
dropSites: {types: storehouse, beyond: 30, gatherers: 3, worth: 1400}
supplyMargin: 12
house: house
builders: {house: 2, field: 2, storehouse: 3, farmstead: 2, barracks: 4, centre: 15}
saveUp: true
rebuild: true
repair: 50%
openings:
  - name: village
    until: own.workers >= 28
    set:
      supplyMargin: 7
      gather: {food: 55%, wood: 43%, stone: 1%, metal: 1%}
  # Ships need the town phase and metal. The army lands together, so it needs a whole fleet.
  - name: overseas
    when: map.open == false
    set:
      gather: {food: 41%, wood: 47%, stone: 6%, metal: 6%}
      transport: {type: warship, most: 5}
      rally: 15%
      retreat: null
    add:
      build: [{type: town, when: supply.used >= 60}]

build:
  - {type: axes1, when: supply.used >= 25}
  - {type: barracks, keep: 1, when: supply.used >= 28}
  - {type: barracks, keep: 2, when: supply.used >= 45}
  - {type: farmstead, at: base, when: supply.used >= 50}
  - {type: farming1, when: supply.used >= 50}
  - {type: barracks, keep: 3, when: supply.used >= 70}
  # Healers pay only in a long war.
  - {type: town, when: time >= 16:00}
  - {type: temple, keep: 1, when: done.town >= 1 and own.soldiers >= 60}

batch: 5
army:
  - {unit: meleeInfantry, weight: 2}  # they last longest under a centre's arrows
  - {unit: rangedInfantry, weight: 1, when: stock.stone >= 30}  # a slinger costs stone
  - {unit: healer, weight: 0.3, max: 8}

defend: true
guard: {ratio: 3, radius: 45, linger: 5}
scout: {unit: cavalry, when: enemy.centre < 1}

# A full garrison undoes the capturing of about forty soldiers, so a small army achieves nothing.
strikes:
  - {size: 90}
  - {size: 12, when: attacking >= 40}
waves:  # in case the army never gets that large
  - {at: "25:00", size: 60}
every: 300
growth: 0
rally: 40%
assemble: 45
targets: centre
retarget: 60
retreat: 0.5
