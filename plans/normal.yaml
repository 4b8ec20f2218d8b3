# A steady opponent: a modest economy, a mixed army, and troops that answer an attack.
id: normal
name: Normal
think: 1.5          # seconds between decisions
workers: 10
gather: {ore: 0.65, wood: 0.35}
supplyMargin: 3     # build a house when less supply than this is free
build: [barracks, range, forge, stable]
army:
  - {unit: soldier, weight: 3}
  - {unit: archer, weight: 2}
  - {unit: knight, weight: 1}
waves:
  - {at: 210, size: 4}
  - {at: 320, size: 7}
every: 100          # after those, a wave every 100 seconds...
growth: 2           # ...each two units larger
defend: true
