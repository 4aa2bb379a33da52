format: 2
tests:
  - name: the first till is first
    schedule_cycle: [1]
    expect: {output: [15], end: terminated}
  - name: the second till is first
    schedule_cycle: [2]
    expect: {output: [15], end: terminated}
