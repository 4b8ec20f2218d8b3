# The enemy. He sleeps behind his gate until the player comes to it, or the story wakes him.
id: warlord
name: Warlord
think: 1
workers: 10
gather: {ore: 70%, wood: 30%}
supplyMargin: 3
build: [{type: barracks, keep: 1}, {type: range, keep: 1}]  # the map gives him one of each
defend: true

triggers:
  alerted: story.hornBlown or near.gate.enemy >= 3

# The army is trained only once he is awake, and the waves count from then too.
army:
  - {unit: soldier, weight: 2, when: since.alerted >= 0}
  - {unit: archer, weight: 1, when: since.alerted >= 0}
armyCap: 24
wavesAfter: alerted
waves: [{at: 4:00, size: 6}]
every: 3:00
growth: 2
retarget: 30

squads:
  - name: gate guard
    units: {soldier: 4}
    refill: true
    do: {hold: gate}

  - name: patrol
    units: {archer: 2}
    do: {patrol: [[36, 4], [36, 20], [32, 12]]}

  - name: north raid
    units: {soldier: 3}
    when: since.alerted >= 0:10
    againAfter: 3:00
    times: 2
    do:
      - {move: north}
      - {attack: enemy, targets: worker}

  - name: south raid
    units: {archer: 3}
    when: since.alerted >= 0:40
    do:
      - {move: south}
      - {attack: enemy, targets: worker}
