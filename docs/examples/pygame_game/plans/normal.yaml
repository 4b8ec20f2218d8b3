id: normal
name: Normal
think: 1.5
workers: 8
supplyMargin: 2
build: [barracks]
army: [{unit: footman, weight: 2}, {unit: archer, weight: 1}]
waves: [{at: 2:30, size: 4}]
every: 60
growth: 2
defend: true
