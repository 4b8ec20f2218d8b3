# Plays any game by looking ahead. It names no type, and holds no number of any one game.
# `{extends: auto, skill: 40%}` is a weaker one, and `never: [tank]` bans types.
id: auto
name: Auto
think: 0.5

# A layer, or a plan that extends this one, can replace any of these.
trees:
  Temper: {use: LookAhead}  # It takes `caution`, `boldness` and `variety`.
  Workers: {use: ChooseWorkers}
  Investments:
    each: [use: ChooseProducers, use: ClaimIncome, use: Fortify, use: Expand, use: ChooseResearch]
  Army:
    each: [use: ChooseSupport, use: ChooseArmy]
  Attacks:
    each:
      - retreat: 0.8
        assemble: 15
        retarget: 30
        squad:
          name: Wave
          muster: {sequence: [use: ChanceGate, use: Depart]}
          do: {use: Wave}
      - squad: {name: Harassers, muster: {use: Harass}, do: {use: StrikeTarget}}

tree:
  each:
    - use: Temper
    - {use: RallyPoint, with: {at: workplace}}
    - use: AllowCrossings
    - use: SupplyAhead
    - use: Workers
    - squad:
        name: Defence
        muster:
          use: DefendReaction
          with: {ratio: 3, odds: 1.1, workersFight: true, recall: true, linger: 3}
        do: {use: Defend}

    - name: EconomyBranch
      each:
        - {use: Rebuild, with: {lost: vital}}
        - {name: Overseas, sequence: [use: WantTransports, use: Settle]}
        - use: Gather
        - use: Evacuate
        - {cooldown: 4, each: {when: map.open == false, use: Breach}}
        - use: ChooseFarms
        - use: ChooseDropSites
    - use: Investments
    - use: Army

    - squad:
        name: Scouts
        muster: {use: SendScouts, with: {when: forecast.age > 50%, every: 1}}
        do: {use: Explore, with: {baseOnly: true}}
    - use: Attacks

    - {use: Produce, with: {crews: true}}
    - use: Rally
    - use: Crossings
    - cast: true
    - use: Tactics
