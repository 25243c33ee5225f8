"""Forced alignment peers. Spelling the text into labels is not timed."""

import json
from importlib.metadata import version


def load(job):
    import numpy

    with open(job, encoding="utf-8") as file:
        job = json.load(file)
    rows = numpy.fromfile(job["path"], dtype=numpy.float32).reshape(-1, job["dim"])
    # The peers take log-probabilities, and the rows may be logits.
    rows -= numpy.logaddexp.reduce(rows, axis=1, keepdims=True)
    column = {label: at for at, label in enumerate(job["columns"])}
    sentences = [numpy.array([column[letter] for letter in text.replace(" ", "|") + "|"]) for text in job["texts"]]
    return job, rows, sentences


def ctc_segmentation(job):
    import ctc_segmentation as peer

    job, rows, sentences = load(job)
    config = peer.CtcSegmentationParameters(char_list=job["columns"], index_duration=0.02, blank=job["blank"])
    labels, starts = peer.prepare_token_list(config, sentences)

    def work():
        times, probabilities, _ = peer.ctc_segmentation(config, rows, labels)
        return peer.determine_utterance_segments(config, starts, probabilities, times, job["texts"])

    return work, lambda segments: {"version": version("ctc-segmentation"), "result": len(segments)}


def torchaudio(job):
    import numpy
    import torch
    from torchaudio.functional import forced_align

    job, rows, sentences = load(job)
    rows, labels = torch.from_numpy(rows)[None], torch.from_numpy(numpy.concatenate(sentences))[None]
    return lambda: forced_align(rows, labels, blank=job["blank"]), lambda _: {"version": version("torchaudio")}
