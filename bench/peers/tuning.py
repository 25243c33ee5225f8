"""scikit-learn's side of tuning. One search at the largest k serves all k, which GridSearchCV would not do."""

import time

import numpy as np


def stack(rows, bounds, metric, context):
    frames = np.sqrt(rows) if metric == "hellinger" else rows
    frames = frames / np.linalg.norm(frames, axis=1, keepdims=True)
    taken = np.concatenate([np.clip(np.arange(a, b)[:, None] + context, a, b - 1) for a, b in bounds])
    return frames[taken].reshape(len(rows), -1)


def cross_validate(path, dim, labels, utterances, metric, context, ks, sample):
    import sklearn
    from sklearn.model_selection import LeaveOneGroupOut
    from sklearn.neighbors import NearestNeighbors

    rows = np.fromfile(path, "f4").reshape(-1, dim)
    truth = np.fromfile(labels, "i4")
    bounds = [(one["start"], one["end"]) for one in utterances]
    speakers = np.concatenate([[one["speaker"]] * (one["end"] - one["start"]) for one in utterances])
    asked = np.zeros(len(rows), bool)
    asked[np.linspace(0, len(rows) - 1, sample).astype(int)] = True

    def work():
        stacked = stack(rows, bounds, metric, np.array(context))
        right, searching = np.zeros(len(ks)), 0
        for kept, held in LeaveOneGroupOut().split(stacked, groups=speakers):
            held = held[asked[held]]
            model = NearestNeighbors(algorithm="brute").fit(stacked[kept])
            start = time.perf_counter()
            votes = truth[kept][model.kneighbors(stacked[held], max(ks), return_distance=False)]
            searching += time.perf_counter() - start
            right += [sum(np.bincount(row[:k]).argmax() == label for row, label in zip(votes, truth[held])) for k in ks]
        return {"accuracy": right.max() / sample, "searching": searching}

    return work, lambda result: {"version": sklearn.__version__, "result": result}
