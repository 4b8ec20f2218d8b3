# A gentle opponent: a few rifle squads, and slow to think.
id: easy
name: Easy
think: 3
workers: 0
supplyMargin: 0
build: []
army: [{unit: rifles, weight: 1}]
armyCap: 4
waves: [{at: 30:00, size: 4}]  # until then it fights for the points, or finishes a beaten enemy
every: 300
growth: 0
defend: false
