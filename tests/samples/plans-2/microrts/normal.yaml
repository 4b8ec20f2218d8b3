# A steady opponent: one barracks, a mixed army, and a wave every 30 seconds.
# Times are seconds, at ten cycles a second.
id: normal
name: Normal
think: 1.5
workers: 3
supplyMargin: 0     # microRTS has no supply
build: [Barracks]
army:
  - {unit: Light, weight: 1}
  - {unit: Heavy, weight: 1}
  - {unit: Ranged, weight: 1}
waves:
  - {at: 80, size: 3}
every: 30
growth: 0
defend: true
