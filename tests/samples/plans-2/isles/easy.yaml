id: easy
name: Easy
layer: true
think: 3
scale: {workers: 0.35}
armyCap: 8
counter: 0
abilities: false
strikes: [{size: 6, when: time >= 8:00}]
