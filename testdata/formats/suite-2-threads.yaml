format: 2
tests:
  - inputs: {x: 1}
    stream: [5]
    cycle: [6]
    schedule: [1, 2]
    schedule_cycle: [2, 1]
