id: normal
name: Normal
layer: true
think: 2
scale: {workers: 0.5}
armyCap: 16
counter: 0
strikes: [{size: 10, when: time >= 6:00}]
