# A rival for tools/drafts.py that owes nothing to `draft`: a sound economy and a mixed army.
id: steady
name: Steady
think: 1
workers: 18
gather: {ore: 65%, wood: 35%}
rebalance: 200
supplyMargin: 4
build:
  - barracks
  - range
  - {type: range, when: own.workers >= 14}
  - {type: barracks, when: own.workers >= 18}
army: [{unit: soldier, weight: 1}, {unit: archer, weight: 1}]
defend: true
waves: false
strikes: [{size: 14}]
assemble: 15
retarget: 30
