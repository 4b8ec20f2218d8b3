id: swarm
name: Swarm
think: 1
workers: 6
supplyMargin: 0
build: [foundry, foundry]
army: [{unit: walker, weight: 1}]
waves: [{at: 1:30, size: 6}]
every: 45
growth: 2
defend: true
---
id: trickle
name: Trickle
think: 2
workers: 3
supplyMargin: 0
build: [foundry]
army: [{unit: walker, weight: 1}]
waves: [{at: 1:00, size: 2}]
every: 40
growth: 0
defend: true
