# The stock subtrees for tactics, and for the mechanics that only some games have.
trees:
  Tactics:
    each:
      - {use: FindContacts, with: {reflex: $reflex, ordersAMinute: $ordersAMinute}}
      - {enabled: $pullBack, use: PullBack}
      - {enabled: $kite, use: Kite}
      - {use: Aim, with: {focus: $focus, threat: $threat}}
      - {enabled: $together, use: KeepTogether}

  Cast:
    sequence:
      - {use: FindCasters, with: {cast: $cast, abilities: $abilities}}
      - {enabled: $at, use: CastAtPlace, with: {at: $at}}
      - enabled: not $at
        name: ByEffect
        each: [use: Capture, use: Strike, use: Stun, use: Summon, use: Heal, use: Boost, use: UseAsTold]
      - use: HasCast

  Crossings:
    sequence:
      - use: HoldForTransport
      - squad: {name: Transports, muster: {use: CallTransports}, do: {use: Cross}}

  Cross:
    selector:
      - when: squad.phase == gathering
        name: Embark
        sequence: [use: ChoosePickup, use: Board, use: CastOff]
      - name: UnderWay
        each:
          - use: SendEmptyBack
          - {name: Land, sequence: [use: ChooseLanding, use: Unload]}

  TakePoints:
    squad: {name: Points, muster: {use: ChoosePoints, with: {share: $share}}, do: {use: HoldPoint}}

  Raid:
    squad: {name: Raiders, muster: {use: ChooseRaid, with: {size: $size}}, do: {use: StrikeTarget}}

  Infiltrate:
    squad: {name: Infiltrators, muster: {use: ChooseUnwatched}, do: {use: StrikeTarget}}

  Detect:
    sequence:
      - use: HiddenEnemies
      - each:
          - use: WantDetectors
          - squad: {name: Detectors, muster: {use: CallDetectors}, do: {use: Reveal}}

  ManGarrisons:
    squad: {name: Garrison, muster: {use: CallCrews}, do: {use: ManShelter}}
