# The strongest opponent: it outgrows the enemy, trains what beats the army that it has seen, and
# attacks when it is ahead. docs/plan-reference.md describes each field and variable.
id: expert
name: Expert
think: 0.5

# Economy
workers: 28
gather: {ore: 0.68, wood: 0.32}
rebalance: 200      # workers are moved off an item that piles up
supplyMargin: 4
dropSites: {types: hq, beyond: 12, gatherers: 4}  # a new base when the home nodes run dry
rebuild: true

# A step with `when` is passed over until that holds. Archers come first, to stop a rush.
build:
  - range
  - {type: barracks, when: own.soldiers >= 3}
  - {type: forge, when: own.workers >= 18}
  - {type: stable, when: done.forge >= 1}
  - {type: range, when: own.workers >= 23}
  - {type: stable, when: own.workers >= 26}
  - {type: range, when: [own.workers >= 26, stock.wood >= 150]}
  - {type: barracks, count: 2, when: [own.workers >= 26, stock.ore >= 250]}

army:
  - {unit: soldier, weight: 2}
  - {unit: archer, weight: 3}
  - {unit: knight, weight: 2}
counter: 1          # the weights lean to what beats the enemy's soldiers
saveUp: true        # or the cheap units would always get in ahead of the knights

# Under fog, it takes a look before it attacks.
scout: {unit: worker, when: [time >= 4:20, time < 5:00]}

# Defence: soldiers wait at the base and meet intruders there, with the workers if need be.
defend: true
rally: 4%
guard: {ratio: 3, radius: 6, militia: 10, recall: true}

# Attack. `lead` is its strength over that of the enemy units that it knows of. Under fog those
# may be a small part, so a small army leaves only when it knows of very few.
waves:
  - {at: 5:00, size: 10, when: [lead >= 2, enemy.soldiers <= 5]}
every: 60:00        # strikes take the place of a schedule
growth: 0
strikes:
  - {size: 14, when: [time > 5:30, lead >= 2, enemy.soldiers <= 5]}
  - {size: 36, when: lead >= 1.4}
  - {size: 6, when: [attacking >= 12, lead >= 1.4]}  # reinforcements
  - {size: 20, when: supply.used >= 95}              # waiting gains nothing at the supply cap...
  - {size: 4, when: [time >= 15:00, lead >= 1.4]}    # ...nor when the ore is gone
assemble: 15        # seconds that an attack waits for stragglers
retarget: 30        # it moves on from a target that is gone, or after 30 s without progress
retreat: 0.9        # it falls back when its strength is below this share of those it faces
