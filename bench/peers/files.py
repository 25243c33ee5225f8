"""Peers for reading and writing tables."""

import io

import numpy as np


def read_csv(path, library):
    if library == "numpy":
        return lambda: np.loadtxt(path, delimiter=",", dtype="f4"), lambda _: {"version": f"numpy {np.__version__}"}
    import pandas

    return lambda: pandas.read_csv(path, header=None, dtype="f4"), lambda _: {"version": f"pandas {pandas.__version__}"}


def write_neighbours(ids, distances, k):
    import pandas

    ids = np.fromfile(ids, "i4")
    slots = np.arange(len(ids))
    table = pandas.DataFrame({"query": slots // k, "rank": slots % k + 1, "id": ids, "distance": np.fromfile(distances, "f4")})
    return lambda: table.to_csv(io.StringIO(), sep="\t", index=False), lambda _: {"version": f"pandas {pandas.__version__}"}
