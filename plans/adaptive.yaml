# A sparring partner: the expert, holding back to about the size of whoever it plays.
id: adaptive
name: Adaptive
extends: expert     # every field that is not here is the expert's
openings: []        # no early attack

adapt:
  lead: 1.1         # it aims for a tenth more workers and soldiers than it has seen...
  minWorkers: 7     # ...but never fewer than these
  minArmy: 5
  when: time < 12:00  # after that it plays to win, so that the match ends

# The expert builds as its workers grow many. This plan may never have many, so it goes by stock.
build:
  - range
  - {type: barracks, when: own.soldiers >= 3}
  - {type: range, when: [own.workers >= 12, stock.wood >= 150]}
  - {type: barracks, when: [own.workers >= 12, stock.ore >= 200]}
  - {type: forge, when: [own.workers >= 15, own.soldiers >= 12]}
  - {type: stable, when: done.forge >= 1}

# Under fog it looks again whenever it has lost track of the enemy's army.
scout: {unit: worker, when: [time >= 1:30, enemy.soldiers == 0]}

# Small, regular waves in place of the expert's one great attack, which waits for the end.
waves:
  - {at: 4:00, size: 5}
every: 2:00
growth: 0
strikes:
  - {size: 14, when: [time >= 12:00, lead >= 1.4]}

# It plays the first stance that holds. Under fog, to see little of an enemy is no sign that it is
# weak, so it holds back less.
stances:
  - name: blind
    when: [time < 12:00, enemy.workers < 4]
    set:
      waveCap: 6
      adapt: {lead: 2, minWorkers: 12, minArmy: 16}
  - {name: sparring, when: time < 12:00, set: {waveCap: 6}}
