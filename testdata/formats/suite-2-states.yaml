format: 2
tests:
  - stream: [coin, push]
    expect: {output: [unlock], states: [open, "shut+lit"], end: waiting}
