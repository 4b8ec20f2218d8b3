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
waves: false
defend: true
