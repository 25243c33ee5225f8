"""Alignment and scoring peers."""

import json
from importlib.metadata import version


def load(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def editops(path, hint, rehearsals):
    from rapidfuzz.distance import Levenshtein

    # A string of code points is the fastest form in which rapidfuzz takes word ids.
    reference, hypothesis = ("".join(map(chr, ids)) for ids in load(path))
    for _ in range(rehearsals):
        Levenshtein.editops(reference, hypothesis, score_hint=hint)
    return (
        lambda: Levenshtein.editops(reference, hypothesis, score_hint=hint),
        lambda edits: {"version": version("rapidfuzz"), "result": len(edits)},
    )


def score(path, metric, **settings):
    reference, hypothesis = load(path)
    if metric in ("wer", "cer"):
        import jiwer

        return lambda: getattr(jiwer, metric)(reference, hypothesis), lambda rate: {"version": f"jiwer {version('jiwer')}", "result": rate}
    if metric == "wer, english":
        import jiwer
        from whisper_normalizer.english import EnglishTextNormalizer

        normalize = EnglishTextNormalizer()
        return (
            lambda: jiwer.wer([normalize(line) for line in reference], [normalize(line) for line in hypothesis]),
            lambda rate: {"version": f"whisper-normalizer {version('whisper-normalizer')}, jiwer {version('jiwer')}", "result": rate},
        )
    import sacrebleu

    scorer = {"bleu": sacrebleu.BLEU, "ter": sacrebleu.TER, "chrf": sacrebleu.CHRF}[metric](**settings)
    return (
        lambda: scorer.corpus_score(hypothesis, [reference]).score,
        lambda result: {"version": f"sacreBLEU {sacrebleu.__version__}", "result": result},
    )
