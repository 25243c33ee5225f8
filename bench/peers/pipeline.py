"""Transformers' speech pipeline as a whole program: MODEL FILE THREADS."""

import json
import resource
import sys
import time

try:
    import torch
    import transformers
except ImportError:
    print("null")
    sys.exit()

model, path, threads = sys.argv[1:]
torch.set_num_threads(int(threads))
recognise = transformers.pipeline("automatic-speech-recognition", model, device="cpu")
start = time.perf_counter()
recognise(path, chunk_length_s=30)
loaded = time.perf_counter() - start
megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
print(json.dumps({"version": transformers.__version__, "loaded": loaded, "megabytes": megabytes}))
