"""Answers one JSON call a line. A function prepares its input and returns the work to time."""

import importlib
import json
import sys
import time

for line in sys.stdin:
    name, parameters = json.loads(line)
    module, function = name.split(".")
    try:
        work, describe = getattr(importlib.import_module(module), function)(**parameters)
        start = time.perf_counter()
        result = work()
        reply = {"seconds": time.perf_counter() - start, **describe(result)}
    except ImportError:
        reply = None
    print(json.dumps(reply), flush=True)
