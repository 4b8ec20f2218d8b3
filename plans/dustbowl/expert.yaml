# The strongest opponent: it outgrows the enemy, researches, and attacks when it would win.
id: expert
name: Expert
think: 0.5
workers: 8
supplyMargin: 0
rebuild: true
dropSites: {types: refinery, beyond: 12, gatherers: 3}

build:
  - {type: refinery, keep: 1}
  - camp
  - {type: factory, when: own.workers >= 6}
  - {type: lab, when: own.soldiers >= 18}
  - {type: plating, when: done.lab >= 1}
  - {type: rounds, when: done.lab >= 1}
surplus: 250

army:
  - {unit: rifle, weight: 4}
  - {unit: brawler, weight: 2}
  - {unit: tank, weight: 3}
  - {unit: shade, weight: 1, max: 2}
counter: 1
saveUp: true
soldiersFirst: lead < 1 and odds.home < 0.6 and own.workers >= 6
tactics: true
scout: {unit: dog, when: time >= 1:30, every: 1:30}

defend: true
rally: 0%
guard: {ratio: 3, odds: 1.1, recall: true}

waves: false
strikes:
  - {size: 10, when: odds >= 1.6}
  - {size: 40, when: odds >= 1.15}
  - {size: 3, when: [attacking >= 6, odds >= 1.3]}   # reinforcements
  - {size: 10, when: time >= 18:00}
assemble: 15
retarget: 30
retreat: 0.8
