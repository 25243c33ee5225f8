"""CTC beam search by pyctcdecode, ctc-beam-decoder and flashlight-text, on the same posteriors and language model."""

import functools
import importlib
import itertools
from importlib.metadata import version

import numpy as np


@functools.cache
def utterances_of(path, dim, lengths):
    return np.split(np.fromfile(path, "f4").reshape(-1, dim), np.cumsum(lengths)[:-1])


def words_of(path):
    with open(path, encoding="utf-8") as file:
        return file.read().split()


@functools.cache
def prefix_decoder(peer, labels, blank, model, words, weights):
    """pyctcdecode, or ctc-beam-decoder, which has its interface."""
    names = ["" if at == blank else label.replace("|", " ") for at, label in enumerate(labels)]
    module = importlib.import_module(peer.replace("-", "_"))
    return module.build_ctcdecoder(names, kenlm_model_path=model, unigrams=words_of(words), **dict(weights))


def prefix_search(peer, labels, blank, model, words, settings):
    weights = tuple((name, settings.pop(name)) for name in ("alpha", "beta", "unk_score_offset"))
    decoder = prefix_decoder(peer, labels, blank, model, words, weights)
    return lambda rows, hotwords: decoder.decode(rows, hotwords=hotwords, **settings)


@functools.cache
def flashlight_lexicon(labels, model, words):
    from flashlight.lib.text.decoder import SmearingMode, Trie
    from flashlight.lib.text.decoder.kenlm import KenLM
    from flashlight.lib.text.dictionary import Dictionary

    spelt = [word for word in words_of(words) if set(word) <= set(labels)]
    scorer = KenLM(model, Dictionary([*spelt, "<unk>"]))
    start = scorer.start(False)
    trie = Trie(len(labels), labels.index("|"))
    for number, word in enumerate(spelt):
        trie.insert([labels.index(letter) for letter in word + "|"], number, scorer.score(start, number)[1])
    trie.smear(SmearingMode.MAX)
    return scorer, trie, len(spelt)


def lexicon_search(_peer, labels, blank, model, words, settings):
    from flashlight.lib.text.decoder import CriterionType, LexiconDecoder, LexiconDecoderOptions

    scorer, trie, unknown = flashlight_lexicon(labels, model, words)
    options = LexiconDecoderOptions(**settings, criterion_type=CriterionType.CTC)
    decoder = LexiconDecoder(options, trie, scorer, labels.index("|"), blank, unknown, [], False)

    def decode(rows, _hotwords):
        decoder.decode(rows.ctypes.data, *rows.shape)
        # The letters of the best path spell the words outside the lexicon too, which its word list calls <unk>.
        path = decoder.get_best_hypothesis().tokens
        letters = (labels[token] for token, _ in itertools.groupby(path) if token != blank and token >= 0)
        return "".join(letters).replace("|", " ")

    return decode


def decode(peer, path, lengths, labels, blank, model, words, settings, hotwords=None):
    """`words` is a file of the language model's vocabulary, and `hotwords` has a list for each utterance."""
    installed = version(peer)
    search = lexicon_search if peer == "flashlight-text" else prefix_search
    decoder = search(peer, tuple(labels), blank, model, words, dict(settings))
    pairs = list(zip(utterances_of(path, len(labels), tuple(lengths)), hotwords or itertools.repeat(None)))
    return lambda: [decoder(*pair) for pair in pairs], lambda texts: {"version": installed, "result": texts}
