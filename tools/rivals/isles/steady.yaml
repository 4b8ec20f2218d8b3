# A rival for tools/drafts.py that owes nothing to `draft`: a sound economy and a mixed army.
id: steady
name: Steady
think: 1
workers: 16
gather: {ore: 62%, wood: 38%}
rebalance: 200
supplyMargin: 4
build: [barracks, barracks, {type: barracks, when: own.workers >= 16}]
army: [{unit: pikeman, weight: 1}, {unit: crossbow, weight: 1}]
transport: {type: ferry, most: 3}
defend: true
waves: false
strikes: [{size: 14}]
retarget: 30
openings:
  - name: south
    when: own.temple >= 1
    set:
      build: [lodge, lodge, {type: lodge, when: own.workers >= 16}]
      army: [{unit: dervish, weight: 1}, {unit: slinger, weight: 1}]
      transport: {type: balloon, most: 3}
