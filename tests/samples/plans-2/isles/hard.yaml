# The race's plan with fewer workers. It attacks whether it is ahead or not.
id: hard
name: Hard
layer: true
scale: {workers: 0.75}
strikes: [{size: 14}]
