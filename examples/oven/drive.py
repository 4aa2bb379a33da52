import json, sys
from oven import Oven

tests = json.load(sys.stdin)["tests"]
for test in tests:
    oven = Oven()
    for event, state in zip(test["stream"], test["expect"]["states"]):
        getattr(oven, event)()
        assert oven.state == state, f"{test['name']}: {event} led to {oven.state}, not {state}"
print(len(tests), "tests passed")
