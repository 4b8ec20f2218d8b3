# A pressing opponent: a full economy, an early attack, and all three kinds of troops.
# Times are match seconds (or 2:40). The names of items, buildings and units are the game's.
id: hard            # what commands and factions call this plan
name: Hard          # what people call it

think: 0.75         # seconds between two decisions
workers: 14         # it trains workers until it has this many...
gather: {ore: 0.75, wood: 0.25}  # ...and shares them out like this
supplyMargin: 3     # it builds a house when less supply than this is free

# In this order, each as soon as it can pay. A stable requires a forge.
build: [barracks, barracks, range, range, forge, stable]
army:               # each building trains the type that is furthest under its weight
  - {unit: soldier, weight: 3}
  - {unit: archer, weight: 3}
  - {unit: knight, weight: 2}

waves:              # a wave takes every idle soldier, once there are `size` of them
  - {at: 160, size: 5}
  - {at: 340, size: 14}
every: 110          # after those, a wave every 110 seconds...
growth: 2           # ...each two units larger
defend: true        # idle troops turn on whoever hits the base
