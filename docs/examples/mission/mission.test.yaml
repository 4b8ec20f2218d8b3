# p1 stands in for the player, p2 is the ally and p3 the warlord.
plans: plans
map: valley.yaml
players: [bot:idle, friend, warlord]
teams: [1, 1, 2]
tests:
  - name: the base sleeps until it is woken
    expect:
      - {until: 4:40, faction: p3, that: own.soldiers == 6}
      - {until: 4:40, faction: p3, event: wave, atMost: 0}
      - {until: 4:40, faction: p3, event: lapse, atMost: 0}
      - {until: 4:40, faction: p2, event: wave, atMost: 0}

  - name: the guard holds the gate, and its losses are replaced
    happen: [{at: 0:10, faction: p3, kill: soldier, count: 2}]
    expect:
      - {at: 0:09, faction: p3, squad: gate guard, near: gate, atLeast: 4}
      - {after: 0:11, by: 1:30, faction: p3, squad: gate guard, near: gate, atLeast: 4}

  - name: the patrol walks along the wall and back
    expect:
      - {by: 0:15, faction: p3, squad: patrol, near: {x: 36, z: 20, radius: 6}, atLeast: 2}
      - {after: 0:12, by: 0:30, faction: p3, squad: patrol, near: {x: 36, z: 4, radius: 6}}

  - name: soldiers at the gate wake him
    happen: [{at: 0:05, spawn: soldier, count: 3, near: gate}]
    expect: [{notBefore: 0:05, by: 0:08, faction: p3, event: trigger}]

  - name: after the horn, raids come by both passes, and then a wave
    happen: [{at: 0:30, story: {hornBlown: true}}]
    expect:
      - {notBefore: 0:40, by: 2:30, faction: p3, squad: north raid, near: {name: north, radius: 1}}
      - {notBefore: 1:10, by: 3:30, faction: p3, squad: south raid, near: {name: south, radius: 1}}
      - {by: 3:30, faction: p3, squad: north raid, near: [12, 5]}
      - {by: 4:00, faction: p3, squad: south raid, near: [12, 19]}
      - {notBefore: 4:30, by: 5:01, faction: p3, event: wave}
      - {notBefore: 3:30, by: 6:00, faction: p3, event: squad, atLeast: 2,
         with: {name: north raid, phase: active}}

  - name: the ally defends the player's base
    happen: [{at: 0:05, spawn: knight, faction: p3, count: 3, near: [6, 2]}]
    expect: [{notBefore: 0:05, by: 0:20, faction: p2, units: soldier, near: [6, 2], atLeast: 4}]

  - name: the ally joins the player's attack
    happen:
      - {spawn: knight, count: 8}
      - {at: 0:05, attack: enemy}
    expect: [{by: 1:00, faction: p2, units: soldier, near: gate, atLeast: 3}]

  - name: the gentle warlord has a smaller guard and a later wave
    players: [bot:idle, friend, warlord+gentle]
    happen: [{story: {hornBlown: true}}]
    expect:
      - {at: 0:05, faction: p3, squad: gate guard, atLeast: 2, atMost: 2}
      - {notBefore: 6:00, by: 6:31, faction: p3, event: wave}

  - name: the fair warlord sends no wave of more than eight
    players: [bot:idle, friend, warlord+fair]
    happen: [{story: {hornBlown: true}}, {at: 3:55, faction: p3, spawn: knight, count: 12}]
    expect: [{by: 4:01, faction: p3, event: wave, with: {size: 8}}]

  - name: the cruel warlord doubles his guard
    players: [bot:idle, friend, warlord+cruel]
    expect: [{by: 2:30, faction: p3, squad: gate guard, near: gate, atLeast: 8}]
