id: legion
name: Legion
think: 1
workers: 6
supplyMargin: 2
build: [barracks, barracks]
army: [{unit: spearman, weight: 1}]
waves: [{at: 1:40, size: 6}]
every: 45
growth: 2
defend: true
nodes:
  - {use: taunt, when: lead > 2, with: {line: Is that all?}}
