id: gentle
layer: true
scale:
  squads.units: 0.5
  waves.at: 1.5
