# The race's plan, with tactics.
id: expert
name: Expert
layer: true
think: 0.5
tactics: [focus]
