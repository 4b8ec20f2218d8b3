id: militia
name: Militia
think: 2
workers: 3
supplyMargin: 1
build: [barracks]
army: [{unit: spearman, weight: 1}]
waves: [{at: 1:00, size: 2}]
every: 40
growth: 0
defend: true
