# A gentle opponent: two harvesters, a few rifles, and late, small waves.
id: easy
name: Easy
think: 3
workers: 2
supplyMargin: 0
build: [refinery, camp]
army: [{unit: rifle, weight: 1}]
armyCap: 8
waves: [{at: 4:40, size: 4}]
every: 120
growth: 1
waveCap: 6
defend: false
