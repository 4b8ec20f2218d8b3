# A steady opponent. It names no point: small squads take those by themselves.
id: normal
name: Normal
think: 2
workers: 0
supplyMargin: 0
build: []
army:
  - {unit: rifles, weight: 2}
  - {unit: scouts, weight: 1}
armyCap: 7
waves: [{at: 30:00, size: 4}]  # until then it fights for the points, or finishes a beaten enemy
every: 300
growth: 0
defend: true
