# A plan with only the basic fields, and one with all the others, for the sandbox's extended rules.
id: basic
name: Basic
think: 1
workers: 9
gather: {ore: 65%, wood: 35%}
supplyMargin: 3
house: house
build: [barracks, range, forge]
army:
  - {unit: soldier, weight: 2}
  - {unit: archer, weight: 1}
waves:
  - {at: 1:40, size: 3}
  - {at: 170, size: 6}
every: 45
growth: 1
defend: true
waveCap: 8
armyCap: 20
---
id: full
extends: basic
gather: {ore: 55, wood: 35, food: 10}
build:
  - barracks
  - {type: range, keep: 1, spread: true}
  - forge
  - blades
  - {type: tower, count: 2, forward: 15%, when: stock.ore > 200}
army:
  - {unit: soldier, weight: 2}
  - {unit: archer, weight: 1, when: {var: enemy.knight, op: "<", value: 4}}
waves: [{at: 2:00, size: 4, when: lead > 0.5}]
openings:
  - {name: boom, weight: 2, until: time >= 2:00, set: {workers: 12}}
  - {name: rush, weight: 1, when: map.open == true, set: {workers: 7}}
stances: [{name: rich, when: stock.ore > 1000, set: {armyCap: 40}}]
saveUp: true
batch: 2
builders: {barracks: 2}
perNode: 4
breach: true
soldiersGather: wood
rebalance: 300
dropSites: {types: depot, beyond: 9, gatherers: 3, worth: 500, when: time > 60}
farms: {type: farm, within: 10, when: time > 60}
rebuild: true
repair: 70%
counter: 1
rally: 15%
assemble: 15
strikes: [{size: 8, when: lead > 1.5}]
targets: hq
retarget: 30
retreat: 0.7
guard: {ratio: 2, radius: 9, militia: 4, recall: true, linger: 10}
scout: {unit: soldier, count: 1, when: time < 5:00}
adapt: {lead: 3, minArmy: 6, minWorkers: 8, when: time < 10:00}
nodes: [{use: cheer, before: army, when: lead > 1, with: {}}]
