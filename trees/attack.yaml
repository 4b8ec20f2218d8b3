# The stock subtrees for attacking. A plan replaces one by giving its `trees` an entry of that name.
# $NAME is one of the subtree's settings, which `rtsai nodes` lists.
trees:
  Attack:
    sequence:
      - {use: BeginAttack, with: {at: $attack}}
      - selector:
          - {enabled: $retreat, use: FallBack}
          - name: Advance
            sequence:
              - {enabled: $assemble, use: ComeTogether}
              - selector:
                  - name: Retarget
                    sequence:
                      - selector:
                          - use: TargetGone
                          - use: Stalled
                          - {enabled: $targets, use: BetterTarget}
                      - {name: IfAny, each: {use: Target}}  # If there is none, TakeTarget ends the attack.
                      - use: TakeTarget
                  - use: PressOn

  Target:
    selector:
      - {enabled: $targets, use: FindTarget, with: {among: preferred}}
      - {use: FindTarget, with: {among: buildings}}
      - {use: FindTarget, with: {among: units}}
      - {use: FindTarget, with: {among: place}}
      - {use: FindTarget, with: {among: abandoned}}

  Wave:
    selector:
      - {enabled: $retarget, attack: enemy}
      - enabled: not $retarget
        name: ToItsTarget
        selector:
          - {enabled: $retreat, use: FallBack}
          - {name: GiveUp, sequence: [use: Stalled, use: GoHome]}
          - use: ReleaseIdle

  Finish:
    selector:
      - {when: searching == false or enemy.closest >= 0, attack: enemy}
      - scout: true

  KeepFocus:
    each: [use: AnswerFire, use: SpotBait, use: Disengage]

  Depart:
    selector:
      - name: Leave
        sequence:
          - {enabled: $assemble, use: Assemble}
          - use: Target
          - use: SendWave
      - use: HoldBack
