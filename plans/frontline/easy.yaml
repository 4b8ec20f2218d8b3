# A gentle opponent: a few rifle squads, and slow to think.
id: easy
name: Easy
think: 3
workers: 0
supplyMargin: 0
build: []
army: [{unit: rifles, weight: 1}]
armyCap: 4
waves: false
defend: false
