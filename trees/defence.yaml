# The stock subtrees for defending, scouting and helping an ally.
trees:
  DefendReaction:
    sequence:
      - {enabled: not $watch, use: BaseHit}
      - enabled: $watch
        name: Threat
        selector:
          - {use: IntrudersNear, with: {radius: $radius, linger: $linger}}
          - {use: RoadBlocked, with: {linger: $linger}}
      - use: CallSoldiers
        with: {ratio: $ratio, odds: $odds, militia: $militia, workersFight: $workersFight}
      - enabled: $watch
        name: IfOutmatched
        each:
          - enabled: $odds
            when: defence.odds < $odds
            each:
              - {enabled: $recall, when: defence.withWorkers < 1.6, use: RecallWaves}
              - selector:
                  # Workers who wait while one of them is hunted down only make the odds worse.
                  - when: >-
                      defence.cornered or defence.withWorkers >= 1.6
                      or defence.withWorkers >= 1 and defence.hunted
                    use: ArmWorkers
                  - use: HoldAmongWorkers
          - enabled: not $odds
            when: defence.odds < 1
            each:
              - {use: ArmWorkers}
              - {enabled: $recall, when: defence.withWorkers < 1, use: RecallWaves}
      - use: SendDefenders

  Defend:
    selector:
      - use: StandDown
      - use: SearchAround
      - use: WaitAtPost
      - use: Engage

  Explore:
    sequence:
      - selector:
          - {enabled: $baseOnly, when: searching == false, scout: enemy}
          - scout: true
      - use: GoHome

  ReliefGate:
    sequence:
      - use: AllyAttacked
      - when: alarm == false  # Its own base comes first.
      - use: SendHelp

  SupportGate:
    sequence:
      - cooldown: 2
        each:
          sequence:
            - use: AllyAttacks
            - when: alarm == false
            - use: SendHelp

  HelpAlly:
    selector:
      - use: AnswerCall
      - use: GoHome
