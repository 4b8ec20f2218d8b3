# A steady opponent: a modest economy, a mixed army, and troops that answer an attack.
# Times are match seconds (or 3:30). The names of items, buildings and units are the game's.
id: normal          # what commands and factions call this plan
name: Normal        # what people call it

think: 1.5          # seconds between two decisions
workers: 10         # it trains workers until it has this many...
gather: {ore: 0.65, wood: 0.35}  # ...and shares them out like this
supplyMargin: 3     # it builds a house when less supply than this is free

build: [barracks, range, forge, stable]  # in this order; a stable requires a forge
army:               # each building trains the type that is furthest under its weight
  - {unit: soldier, weight: 3}
  - {unit: archer, weight: 2}
  - {unit: knight, weight: 1}
armyCap: 16         # it stops training at this many

waves:              # a wave takes every idle soldier, once there are `size` of them
  - {at: 210, size: 4}
  - {at: 330, size: 7}
every: 110          # after those, a wave every 110 seconds...
growth: 1           # ...each one unit larger
waveCap: 8          # but it never sends more than this at once
defend: true        # idle troops turn on whoever hits the base
