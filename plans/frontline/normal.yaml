# A steady opponent. It names no point: small squads take those by themselves.
id: normal
name: Normal
think: 1.5
workers: 0
supplyMargin: 0
build: [barracks]
army:
  - {unit: rifles, weight: 2}
  - {unit: gunners, weight: 1}
armyCap: 9
waves: false
defend: true
