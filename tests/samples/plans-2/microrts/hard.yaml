# A pressing opponent: two barracks, mostly archers, and a wave every 10 seconds.
# Times are seconds, at ten cycles a second.
id: hard
name: Hard
think: 0.5
workers: 4
supplyMargin: 0     # microRTS has no supply
build: [Barracks, Barracks]
army:
  - {unit: Ranged, weight: 2}
  - {unit: Heavy, weight: 1}
waves:
  - {at: 50, size: 2}
every: 10
growth: 0
defend: true
breach: true        # mine through to an enemy that is walled off
