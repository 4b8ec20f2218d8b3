# The strongest opponent: it outgrows the enemy, researches, and attacks when it would win.
id: expert
name: Expert
think: 0.5
workers: 10
supplyMargin: 0
rebuild: true

build:
  - {type: refinery, keep: 1}
  - {type: camp, when: own.workers >= 3}
  - {type: factory, when: own.workers >= 7}
  - {type: camp, when: own.workers >= 8}
  - {type: bunker, at: choke, when: own.workers >= 9}
  - {type: lab, when: own.soldiers >= 20}
surplus: 300
nodes: [{use: LookAhead, before: defence}, {use: ChooseResearch, before: army}]

army:
  - {unit: rifle, weight: 3}
  - {unit: brawler, weight: 2}
  - {unit: tank, weight: 3}
  - {unit: shade, weight: 1, max: 2}
saveUp: true
tactics: [focus]

defend: true
guard: {ratio: 3, odds: 1.2, radius: 6, recall: true}
rally: 0%

waves: false
strikes:
  - {size: 16, when: odds >= 1.4}
  - {size: 40, when: odds >= 1.1}
  - {size: 4, when: [attacking >= 10, odds >= 1.3]}   # reinforcements
  - {size: 10, when: time >= 18:00}
assemble: 15
retarget: 30
retreat: 0.8

# Cheap soldiers would take the money for the harvesters, so it trains none at first.
openings:
  - name: harvest
    until: own.workers >= 7 or time >= 2:30 or alarm == true
    set: {army: []}
