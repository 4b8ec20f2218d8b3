# The south at its best: quick troops and mages carried over by balloon, with hawks above them.
# A difficulty is a layer over this plan, and a seat finds the plan of its race by itself.
id: south
name: South
think: 1

workers: 20
gather: {ore: 0.62, wood: 0.38}
rebalance: 200
supplyMargin: 4
dropSites: {types: temple, beyond: 12, gatherers: 4}
rebuild: true
saveUp: true

build:
  - lodge
  - {type: lodge, when: own.workers >= 14}
  - {type: roost, keep: 1, when: own.soldiers >= 3}
  - {type: circle, when: own.soldiers >= 5}
  - {type: sanctum, when: own.soldiers >= 7}
  - {type: lodge, when: [time >= 5:00, stock.ore >= 200]}
  - {type: obelisk, when: [done.sanctum >= 1, own.soldiers >= 22]}

army:
  - {unit: dervish, weight: 4}
  - {unit: slinger, weight: 4}
  - {unit: mage, weight: 1, when: own.mage < 5}
  - {unit: hawk, weight: 2, when: own.hawk < 8}
counter: 1          # more slingers against hawks

transport: {type: balloon, most: 6}
abilities: true

defend: true
rally: 4%
guard: {ratio: 3, radius: 8, militia: 8, recall: true}

waves: false
strikes:
  - {size: 22, when: lead >= 1.3}
  - {size: 6, when: [attacking >= 10, lead >= 1.3]}  # reinforcements
  - {size: 20, when: supply.used >= 76}
  - {size: 4, when: [time >= 16:00, lead >= 1]}      # the ore is gone
retarget: 30
scout: {when: time >= 4:00, every: 3:00}  # under fog, or it would not learn that it has won
