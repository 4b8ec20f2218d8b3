# A script for tools/scripted_engine.py that has every message and every field of the protocol.
messages:
  - kind: hello
    protocol: 1
    mapSize: [40, 40]
    capabilities: [story, places, allies, water, points, enemyResearch, cancel, changes]
    questions: [inSight, pathLength, allows]
    namedPlaces: {gate: [12, 12]}
    nodes: [{name: sentry, settings: {post: number, motto: text}}]
    terrain: [".#", ".."]
    hooks: [ai.attack, ai.build, ai.defend]
    events: [rts.ai.squad, rts.ai.trigger, rts.ai.wave, rts.ai.defend]
    seed: 4
    difficulty: raid
    catalogue:
      items: [gold]
      near: 8
      cell: 1
      lane: 1
      leastHit: 0.2
      points: {radius: 3, seconds: 8, income: {gold: 1}, victory: 600}
      races: [{id: elves, starts: [hall, gnome]}]
      types:
        - {id: hall, role: building, size: 3, queue: 3, provides: 20, accepts: [gold], hp: 500,
           makes: [gnome, elf, monk, steel]}
        - {id: castle, role: building, upgradeOf: hall, cost: {gold: 90}, limit: 1, provides: 20}
        - {id: dock, role: building, shore: true, makes: [ferry], requires: [hall]}
        - {id: farm, role: building, yields: gold, cost: {gold: 10}, seconds: 5}
        - {id: hut, role: building, size: 2, pace: 2, gives: {power: 5}, armour: 1, detects: 6}
        - {id: well, role: building, standsOn: gold, income: {gold: 1}, needs: {power: 1}}
        - {id: imp, role: soldier, consumed: true, hidden: true, sight: 6, minRange: 1, reload: 2}
        - {id: steel, role: research, cost: {gold: 20}, improves: [light], damage: 1.2, load: 1.1}
        - {id: gnome, role: worker, supply: 1, speed: 2, gathers: [gold], repairs: true,
           makes: [hall, dock, farm, hut]}
        - {id: elf, role: soldier, cost: {gold: 30}, hp: 50, dps: 5, range: 4, speed: 3, splash: 1,
           tags: [light], bonus: {monk: 2}, canHit: [ground, air]}
        - {id: ferry, role: soldier, moves: water, carries: 4, speed: 4}
        - id: monk
          role: soldier
          speed: 2
          abilities:
            - {id: bless, effect: heal, amount: 20, range: 5, radius: 2, cooldown: 5}
            - {id: call, effect: summon, summons: elf, amount: 1, seconds: 30}
    factions: &seats
      - {id: red, team: 1, start: [5, 5], ai: raid, race: elves, defeated: false}
      - {id: green, team: 1, start: [5, 15]}
      - {id: blue, team: 2, start: [35, 35]}
    mods: [{rts_ai_plans: {patch: [{id: raid, growth: 2}]}}]
    plans: &plans
      - id: raid
        name: Raid
        think: 1
        workers: 3
        supplyMargin: 0
        build: [hut, hut, steel, castle]
        army: [{unit: elf, weight: 1}]
        waves: [{at: 2, size: 1}]
        every: 60
        growth: 1
        defend: true
        repair: 0.7
        retarget: 30
        tactics: true
        abilities: true
        transport: ferry
        allies: {defend: true, join: true}
        triggers: {dusk: [story.night == true, map.distance > 9]}
        squads: [{name: watch, units: {elf: 1}, do: {hold: gate}}]
        nodes: [{use: sentry, with: {post: 3, motto: Halt}}]
      - {id: gentle, layer: true, scale: {workers: 0.5}}
      - {file: late.yaml, text: "id: late\nlayer: true\nwaves: [{at: 1:30, size: 2}]\n"}
  - {kind: update, clock: 0, story: {night: true}}
  - {kind: formSquad, faction: red, squad: {name: guard, do: {patrol: [gate, [3, 9]]}}, members: [6]}
  - {kind: update, clock: 2, namedPlaces: {gate: [10, 12]}, factions: *seats}
  - {kind: save}
  - {kind: dismissSquad, faction: red, name: guard}
  - {kind: askAlly, faction: red, action: attack, place: [34, 34], seconds: 30}
  - kind: update
    clock: 4
    hits: [{faction: red, target: 1, type: hall, attacker: 20, x: 5, z: 5, at: 3.5}]
  - {kind: setPlan, faction: red, plan: raid+gentle}
  - {kind: reload, plans: *plans}
  - {kind: load, save: the last save, clock: 2, factions: *seats}
  - {kind: update, clock: 6}
  - {kind: explain}
  - {kind: checksum}
  - {kind: update, clock: 7, over: true}

answers:
  observe:
    - stock: {gold: 200}
      supply: &supply {used: 8, capacity: 20, cap: 50}
      researched: []
      enemyResearch: [steel]
      capturePoints: [{x: 20, z: 20, team: 2}]
      scores: {red: 0, green: 0, blue: 12}
      entities:
        - {id: 1, type: hall, faction: red, x: 5, z: 5, health: 0.5, queue: [elf]}
        - {id: 2, type: gnome, faction: red, x: 7, z: 5, order: gather, target: 30, item: gold}
        - {id: 3, type: gnome, faction: red, x: 7, z: 6}
        - {id: 4, type: monk, faction: red, x: 9, z: 9, ready: [bless, call]}
        - {id: 5, type: elf, faction: red, x: 9, z: 8, health: 0.25}
        - {id: 6, type: elf, faction: red, x: 8, z: 8}
        - {id: 7, type: elf, faction: red, x: 8, z: 7}
        - {id: 8, type: ferry, faction: red, x: 22, z: 8}
        - {id: 9, type: elf, faction: red, x: 22, z: 8, aboard: 8}
        - {id: 10, type: dock, faction: red, x: 18, z: 4, progress: 0.5}
        - {id: 11, type: gnome, faction: red, x: 3, z: 8}
      enemies: [{id: 21, type: troll, faction: blue, x: 34, z: 34}]
      alliedEntities: [{id: 40, type: hall, faction: green, x: 5, z: 15}]
      nodes: [{id: 30, item: gold, x: 9, z: 2, amount: 500, slots: 4, size: 2}]
    - stock: {gold: 150}
      supply: *supply
      entities: {moved: [[6, 8.5, 8, 1]], packed: BQAAAAAAAAAAAAAAAAAjQAAAAAAAACBAAAAAAAAA6D8=}
      enemies: {changed: [{id: 20, type: elf, faction: blue, x: 8, z: 4}], ids: [20]}
      alliedEntities: {}
      nodes: {}
    - {stock: {gold: 0}, supply: *supply, researched: [steel], entities: {}, enemies: {}, nodes: {}}
  findSite: [null, [12.5, 3.5], 0]
  inSight: [[false]]
  pathLength: [45, null]
  allows: [true]
  waterMap: [["..~.", "..~.", "..~.", "..~."]]
  hook: [null, {x: 30, z: 31}, {cancel: false}]
  node:
    - status: running
      reason: on guard
      memory: {since: 0}
      claim: [3]
      orders:
        - {order: train, building: 1, type: elf, count: 1}
        - {order: research, building: 1, type: steel}
        - {order: upgradeBuilding, building: 1, type: castle}
        - {order: cancelProduction, building: 10}
        - {order: place, worker: 3, type: farm, x: 2, z: 9}
        - {order: assist, workers: [3], site: 10}
        - {order: repair, workers: [3], building: 1}
        - {order: gather, workers: [3], node: 30}
        - {order: attack, units: [3], target: 21}
        - {order: attackMove, units: [3], x: 9, z: 9}
        - {order: move, faction: red, units: [3], x: 9, z: 9}
        - {order: boardTransport, units: [3], transport: 8}
        - {order: unloadTransport, transport: 8, x: 31, z: 8}
        - {order: useAbility, caster: 4, ability: bless, target: 5, x: 9, z: 8}
    - {status: failure, release: [3]}
