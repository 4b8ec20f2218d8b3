id: hard
name: Hard
think: 0.75
workers: 12
supplyMargin: 3
build: [barracks, barracks]
army: [{unit: footman, weight: 1}, {unit: archer, weight: 1}]
waves: [{at: 2:00, size: 5}, {at: 3:00, size: 10}]
every: 60
growth: 2
defend: true
