# The strongest opponent: it outgrows the enemy, trains what beats the army that it has seen, and
# attacks when it would win. docs/plan-reference.md describes each field and variable.
id: expert
name: Expert
think: 0.5

# Economy
workers: 28
armySupply: 60%     # in a game with little supply, it keeps fewer workers
gather: {ore: 0.6, wood: 0.4}
rebalance: 150      # workers are moved off an item that piles up
supplyMargin: 4
dropSites: {types: hq, beyond: 12, gatherers: 4}  # a new base when the home nodes run dry
rebuild: true

# A step with `when` is passed over until that holds.
build:
  - range
  - {type: range, when: own.workers >= 9}
  - {type: barracks, when: enemy.stable >= 1 or enemy.knight >= 1 or time >= 5:00}
  - {type: forge, when: own.workers >= 18}
  - {type: stable, when: done.forge >= 1}
surplus: 120        # and more of them whenever stock piles up

army:
  - {unit: soldier, weight: 2}
  - {unit: archer, weight: 3}
  - {unit: knight, weight: 2}
counter: 1          # the weights lean to what beats the enemy's soldiers
saveUp: true        # or the cheap units would always get in ahead of the knights
soldiersFirst: lead < 1 and odds.home < 0.8  # it meets an army that it has seen with soldiers
tactics: true

# Under fog, it looks at the enemy's base often.
scout: {unit: worker, when: time >= 0:50, every: 1:15}

# Defence: soldiers wait at the base. If they are outmatched, they fight there with the workers.
defend: true
rally: 0%
guard: {ratio: 3, odds: 1.1, militia: 20, recall: true}

# Attack. `odds` is the predicted outcome of a fight between the two armies: above 1 is a win.
waves: false        # it waits for a chance, not for the clock
strikes:
  - {size: 6, when: lead >= 1.3 or odds >= 1.6}
  - {size: 30, when: odds >= 1.2}
  - {size: 4, when: [attacking >= 4, odds >= 1.2]}   # reinforcements
  - {size: 10, when: supply.used >= 95}              # waiting gains nothing at the supply cap...
  - {size: 4, when: [time >= 15:00, odds >= 1.1]}    # ...nor when the ore is gone
assemble: 15        # seconds that an attack waits for stragglers
retarget: 30        # it moves on from a target that is gone, or after 30 s without progress
retreat: 0.8        # it falls back from a fight at worse odds than these

# It begins with few workers and many archers, which punishes a greedy start. If it is not
# ahead in time, or is thrown back, it turns to growing.
openings:
  - name: pressure
    until: time >= 4:00 or time >= 2:30 and attacking == 0
    set:
      workers: 9
      gather: {ore: 0.55, wood: 0.45}
      supplyMargin: 2
      build: [range, range]
      army: [{unit: archer, weight: 1}]
      scout: null   # no worker can be spared, and the archers will see the enemy's base
      strikes:
        - {size: 6, when: lead >= 1.2 or odds >= 1.2}  # `lead` counts only what it has seen
        - {size: 2, when: [attacking >= 3, attacking < 10]}  # two add little to a larger attack
        - {size: 4, when: attacking >= 3}
