id: easy
name: Easy
think: 3
workers: 5
supplyMargin: 1
build: [barracks]
army: [{unit: footman, weight: 1}]
waves: [{at: 3:00, size: 3}]
every: 90
growth: 1
waveCap: 3
armyCap: 4
defend: false
