id: cruel
layer: true
scale:
  squads.units: 2
tactics: true
