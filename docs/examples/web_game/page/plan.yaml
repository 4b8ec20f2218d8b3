id: wasps
name: Wasps
think: 1
workers: 4
supplyMargin: 0
build: [comb]
army: [{unit: guard, weight: 1}]
waves: [{at: 0:45, size: 3}]
every: 40
growth: 1
retarget: 20  # A wave goes on to the next building when its target falls.
defend: true
