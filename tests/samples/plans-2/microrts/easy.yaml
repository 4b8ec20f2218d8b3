# A gentle opponent: a small economy, a few light troops, and no defence.
# Times are seconds, at ten cycles a second.
id: easy
name: Easy
think: 3
workers: 2
supplyMargin: 0     # microRTS has no supply
build: [Barracks]
army:
  - {unit: Light, weight: 1}
waves:
  - {at: 120, size: 2}
every: 60
growth: 0
defend: false
waveCap: 3
armyCap: 4
