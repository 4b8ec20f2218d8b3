# Priorities alone: every faction of a seeded game keeps a garrison and wants long odds.
#   rtsai demo hex --file wary.yaml
priorities:
  order: [SUPPORT_ATTACK, DEFEND_POINT]
  garrison: 2
  odds: 2.5
  assaultSize: 8
  breakOff: 50%
  staleAfter: 8
