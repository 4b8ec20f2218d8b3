# A rival for tools/drafts.py that owes nothing to `draft`: one load of the first troops at a time.
id: rush
name: Rush
think: 1
workers: 9
gather: {ore: 70%, wood: 30%}
rebalance: 200
supplyMargin: 2
build: [barracks, barracks]
army: [{unit: pikeman, weight: 1}]
transport: {type: ferry, most: 2}
defend: true
waves: false
strikes: [{size: 6}]
retarget: 30
openings:
  - name: south
    when: own.temple >= 1
    set:
      build: [lodge, lodge]
      army: [{unit: dervish, weight: 1}]
      transport: {type: balloon, most: 2}
