# The town of `rtsai demo roles`. A game of your own needs only the keys down to `npcs`.
rules: {hideSeconds: 20}

places:
  northwest: [0, 0]
  north: [110, 0]
  northeast: [220, 0]
  west: [0, 80]
  cross: [110, 80]
  east: [220, 80]
  southwest: [0, 160]
  south: [110, 160]
  southeast: [220, 160]
  line: [90, 0]
  rank: [70, 80]
  docks: [165, 160]
  gate: [14, 14]
  bench: [24, 32]
  market: [52, 34]
  stall: [64, 40]
  booth: [44, 62]
  kiosk: [54, 54]
  terrace: [96, 26]
  porch: [86, 30]
  villa: [88, 56]
  lobby: [64, 66]
  kerb: [58, 88]
  cellar: [26, 112]
  chapel: [88, 122]
  flat: [134, 34]
  office: [186, 44]
  cafe: [160, 60]

roads:
  - [northwest, line, north, northeast, east, southeast, docks, south, southwest, west, northwest]
  - [west, rank, cross, east]
  - [north, cross, south]

races:
  ring: {gates: [northeast, southeast, southwest, northwest, line], laps: 2}

npcs:
  - {id: shopkeeper, role: witness, at: stall, refuge: kiosk}
  - {id: stroller, role: witness, at: bench}
  - {id: courier, role: target, at: market}
  - {id: banker, role: target, at: terrace, home: villa, guards: [minder]}
  - {id: minder, role: target, at: porch}
  - {id: clerk, role: resident, at: flat, work: office, leisure: cafe}
  - {id: envoy, role: vip, at: lobby}
  - {id: captive, role: hostage, at: cellar, refuge: chapel}
  - {id: bus, role: driver, at: cross, route: [cross, east, northeast, north], loop: true}
  - {id: van, role: driver, at: cross, route: [cross, south, southwest, west], loop: true}
  - {id: detective, role: driver, at: cross, follow: van}
  - {id: smuggler, role: driver, at: east, getaway: rank}
  - {id: ace, role: driver, at: line}
  - {id: blaze, role: driver, at: line}
  - {id: comet, role: driver, at: line}

seconds: "2:30"
lights: [cross, north, south]
buildings:
  - [56, 12, 24, 12]
  - [12, 42, 20, 24]
  - [76, 60, 22, 8]
  - [12, 118, 26, 28]
  - [76, 128, 22, 20]
  - [122, 12, 30, 18]
  - [180, 14, 28, 26]
  - [148, 64, 26, 5]
  - [124, 94, 36, 50]
  - [172, 94, 36, 22]
player: gate
car: rank
script:
  - 0:01 race ring
  - 0:02 dart stroller
  - 0:03 run market
  - 0:11 shoot courier
  - 0:11 flee smuggler
  - 0:12 run booth
  - 0:18 aim shopkeeper
  - 0:23 run lobby
  - 0:29 walk kerb
  - 0:44 run cellar
  - 0:54 untie captive
  - 0:57 run kerb
  - 1:07 enter
  - 1:10 drive docks
  - 1:55 leave
  - 1:57 walk southeast
