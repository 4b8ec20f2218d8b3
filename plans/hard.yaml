# A pressing opponent: a full economy, an early attack, and all three kinds of troops.
id: hard
name: Hard
think: 0.75         # seconds between decisions
workers: 14
gather: {ore: 0.65, wood: 0.35}
supplyMargin: 4     # build a house when less supply than this is free
build: [barracks, range, forge, stable, barracks]  # a stable requires a forge
army:
  - {unit: soldier, weight: 3}
  - {unit: archer, weight: 3}
  - {unit: knight, weight: 2}
waves:
  - {at: 160, size: 5}
  - {at: 270, size: 9}
  - {at: 370, size: 12}
every: 80           # after those, a wave every 80 seconds...
growth: 2           # ...each two units larger
defend: true
