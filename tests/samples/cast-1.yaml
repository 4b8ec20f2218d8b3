format: 1
rules: {hideSeconds: 10, callSeconds: 4}
places:
  mill: [0, 0]
  bridge: [120, 0]
  ford: [120, 90]
  inn: [30, 20]
  barn: [60, 40]
roads:
  - [mill, bridge, ford, mill]
races:
  derby: {gates: [bridge, ford, mill], laps: 2}
npcs:
  - {id: carter, role: driver, at: mill, route: [bridge, ford], loop: true, getaway: ford}
  - {id: miller, role: target, at: inn, home: barn, schedule: ["6:00 inn", "21:30 barn"]}
  - {id: maid, role: resident, at: barn, work: inn}
  - {id: bishop, role: vip, at: inn}
  - {id: heir, role: hostage, at: barn, refuge: inn}
  - {id: cook, role: witness, at: inn, guards: bishop}
