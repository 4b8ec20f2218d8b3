# A gentle opponent for a first match: slow to think, late to attack, and never in force.
id: easy
name: Easy
think: 3            # seconds between decisions
workers: 7
gather: {ore: 0.7, wood: 0.3}
supplyMargin: 2     # build a house when less supply than this is free
build: [barracks, range]
army:
  - {unit: soldier, weight: 3}
  - {unit: archer, weight: 1}
waves:
  - {at: 300, size: 3}
every: 120          # after that, a wave every two minutes...
growth: 1           # ...each one unit larger
waveCap: 8
armyCap: 12
defend: false       # its troops fight only what they see
