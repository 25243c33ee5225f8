"""Nearest-neighbour peers. Each builder returns its version and a function that searches."""

import numpy as np

searches = {}
graphs = []


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def hnswlib(rows):
    import hnswlib as library
    from importlib.metadata import version

    index = library.Index("cosine", rows.shape[1])
    index.init_index(len(rows), M=16, ef_construction=100)
    index.set_num_threads(1)
    index.add_items(rows)
    graphs[:] = [index]

    def search(queries, k, effort):
        index.set_ef(effort)
        return index.knn_query(queries, k)[0]

    return version("hnswlib"), search


def faiss(rows, kind):
    import faiss as library

    index = library.index_factory(rows.shape[1], kind, library.METRIC_INNER_PRODUCT)
    rows = unit(rows)
    index.train(rows[:: max(1, len(rows) // 160_000)].copy())
    index.add(rows)

    def search(queries, k, effort):
        if effort:
            index.nprobe = effort
        return index.search(unit(queries), k)[1]

    return f"{library.__version__} {library.get_compile_options().replace('OPTIMIZE', '').strip()}", search


def kdtree(rows):
    import scipy
    from scipy.spatial import cKDTree

    tree = cKDTree(unit(rows), balanced_tree=False)
    return scipy.__version__, lambda queries, k, _: tree.query(unit(queries), k)[1]


def sklearn(rows):
    import sklearn as library
    from sklearn.neighbors import NearestNeighbors

    model = NearestNeighbors(algorithm="brute").fit(unit(rows))
    return library.__version__, lambda queries, k, _: model.kneighbors(unit(queries), k, return_distance=False)


BUILDERS = {
    "hnswlib": hnswlib,
    "faiss Flat": lambda rows: faiss(rows, "Flat"),
    "faiss IVF": lambda rows: faiss(rows, f"IVF{min(4096, len(rows) // 40)},Flat"),
    "SciPy cKDTree": kdtree,
    "scikit-learn": sklearn,
}


def build(peer, path, dim):
    rows = np.fromfile(path, "f4").reshape(-1, dim)

    def keep(built):
        searches[peer] = built[1]
        return {"version": built[0]}

    return lambda: BUILDERS[peer](rows), keep


def search(peer, path, dim, k, effort=None):
    queries = np.fromfile(path, "f4").reshape(-1, dim)

    def save(ids):
        ids.astype("i4").tofile(path + ".ids")
        return {}

    return lambda: searches[peer](queries, k, effort), save


def add(path, dim, step):
    """Adds rows to the last hnswlib index, `step` a call."""
    rows = np.fromfile(path, "f4").reshape(-1, dim)
    (index,) = graphs
    index.resize_index(index.element_count + len(rows))
    return lambda: [index.add_items(rows[at : at + step]) for at in range(0, len(rows), step)], lambda _: {}


def remove(first, count):
    return lambda: [graphs[0].mark_deleted(row) for row in range(first, first + count)], lambda _: {}


def search_among(rows, queries, dim, k, step):
    """faiss is fastest on a copy of the allowed rows."""
    rows, queries = (np.fromfile(path, "f4").reshape(-1, dim) for path in (rows, queries))
    return lambda: faiss(rows[::step], "Flat")[1](queries, k, None), lambda _: {}
