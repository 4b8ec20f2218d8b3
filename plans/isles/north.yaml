# The north at its best: heavy troops with healers behind them, carried over by ferry.
# A difficulty is a layer over this plan, and a seat finds the plan of its race by itself.
id: north
name: North
think: 1

workers: 20
gather: {ore: 0.62, wood: 0.38}
rebalance: 200
supplyMargin: 4
dropSites: {types: hall, beyond: 12, gatherers: 4}
rebuild: true
saveUp: true

build:
  - barracks
  - {type: barracks, when: own.workers >= 14}
  - {type: abbey, when: own.soldiers >= 5}
  - {type: castle, when: own.soldiers >= 14}
  - {type: barracks, when: [time >= 5:00, stock.ore >= 200]}
  - {type: bombard, when: [done.castle >= 1, own.soldiers >= 22]}
  - {type: foundry, when: [done.castle >= 1, own.soldiers >= 28]}

army:
  - {unit: pikeman, weight: 4}
  - {unit: crossbow, weight: 4}
  - {unit: monk, weight: 1, when: own.monk < 6}
  - {unit: mortar, weight: 1, when: own.mortar < 3}
  - {unit: galley, weight: 1, when: [own.galley < 2, time >= 7:00, enemy.ferry >= 1]}
counter: 1          # more crossbows against hawks

transport: {type: ferry, most: 5}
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
