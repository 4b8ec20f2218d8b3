# A gentle opponent for a first match: slow to think, late to attack, and never in force.
# Times are match seconds (or 5:00). The names of items, buildings and units are the game's.
id: easy            # what commands and factions call this plan
name: Easy          # what people call it

think: 3            # seconds between two decisions
workers: 7          # it trains workers until it has this many...
gather: {ore: 0.7, wood: 0.3}  # ...and shares them out like this
supplyMargin: 2     # it builds a house when less supply than this is free

build: [barracks, range]       # in this order, each as soon as it can pay
army:               # three soldiers to each archer
  - {unit: soldier, weight: 3}
  - {unit: archer, weight: 1}
armyCap: 8          # it stops training at this many

waves:              # a wave takes every idle soldier, once there are `size` of them
  - {at: 300, size: 3}
every: 120          # after that, a wave every two minutes...
growth: 1           # ...each one unit larger
waveCap: 5          # but it never sends more than this at once
defend: false       # its troops fight only what they see for themselves
