# A rival for tools/drafts.py that owes nothing to `draft`: archers, as early as can be.
id: rush
name: Rush
think: 1
workers: 9
gather: {ore: 55%, wood: 45%}
supplyMargin: 2
build: [range, range]
army: [{unit: archer, weight: 1}]
defend: true
waves: false
strikes: [{size: 6}, {size: 1, when: attacking >= 2}]
retarget: 30
