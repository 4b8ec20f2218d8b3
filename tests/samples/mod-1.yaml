id: winter
name: Winter
difficulty: winter
hooks:
  - id: no-cavalry-before-chapter-3
    hook: ai.build
    if: [{var: type, op: "==", value: stable}, story.chapter < 3]
    cancel: true
  - {hook: ai.attack, if: wave == 1, set: {x: 30, z: 12}}
rts_ai_plans:
  add:
    - {id: winter, name: Winter, extends: hard, workers: 10}
  patch:
    - {id: normal, every: 120}
  remove: [easy]
