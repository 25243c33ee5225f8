// The best translations with distinct words (Huang and Chiang 2005). Each hypothesis lists its own distinct
// derivations as they are asked for, so the many ways to cut one wording into phrases are never enumerated.

import { mix } from '../hash';
import { Hypothesis, findBest } from './beam';
import { Arena, create } from '../host';
import { List } from '../list';
import { COPIES, DISTORTION, INSERTIONS, LANGUAGE, Model, PHRASES, Sentence, TABLE, WORDS } from './options';
import { PairTable, createPairs } from '../lm/pair-table';

/** Stands for a derivation where there are no more. 0 stands for one that has not been asked for yet. */
const NO_MORE: usize = 1;

@unmanaged
class Derivation {
  hash: u64;
  score: f32;
  /** The hypothesis that it ends with, perhaps a recombined one, and the derivation before that. */
  arc: Hypothesis;
  before: Derivation;
  next: usize;
}

@unmanaged
export class Translations {
  /** Of all translations, one after another. */
  words: List<i32>;
  /** For each phrase: its source start and end, and where its words end. */
  phrases: List<i32>;
  /** For each translation: where its words and its phrases end. */
  ends: List<i32>;
  features: List<f32>;
  arena: Arena;
  /** A hypothesis and the hash of each wording that it has listed. */
  seen: PairTable;
}

function derive(found: Translations, arc: Hypothesis, before: Derivation): Derivation {
  const made = found.arena.record<Derivation>();
  made.hash = before.hash;
  for (let i = 0; i < arc.option.length; i++) made.hash = mix(made.hash, arc.option.words[i] + 1);
  if (arc.option.mark >= 0) made.hash = mix(made.hash, arc.option.mark + 1);
  made.score = arc.score + (before.score - arc.from.score);
  made.arc = arc;
  made.before = before;
  made.next = 0;
  return made;
}

function isNew(found: Translations, node: Hypothesis, derivation: Derivation): bool {
  const known = found.seen.size;
  return (
    found.seen.add(changetype<i32>(node) ^ (<i32>(derivation.hash >> 32)), <i32>derivation.hash) == known
  );
}

function bestOf(found: Translations, node: Hypothesis): Derivation {
  if (node.best != 0) return changetype<Derivation>(node.best);
  let best: Derivation;
  if (changetype<usize>(node.from) == 0) {
    best = found.arena.record<Derivation>();
    best.hash = 0;
    best.score = 0;
    best.arc = node;
    best.next = NO_MORE;
  } else {
    best = derive(found, node, bestOf(found, node.from));
    node.cursor = changetype<usize>(best.before);
    isNew(found, node, best);
  }
  node.best = changetype<usize>(best);
  return best;
}

/** The derivation of `node` after `last`. An arc's cursor is the last derivation before it that it has used. */
function nextOf(found: Translations, node: Hypothesis, last: Derivation): usize {
  while (last.next == 0) {
    let chosen: usize = 0;
    let top: f32 = -Infinity;
    for (let at = changetype<usize>(node); at != 0; at = changetype<Hypothesis>(at).recombined) {
      const arc = changetype<Hypothesis>(at);
      let score = arc.score;
      if (arc.cursor != 0) {
        const before = nextOf(found, arc.from, changetype<Derivation>(arc.cursor));
        if (before == NO_MORE) continue;
        score += changetype<Derivation>(before).score - arc.from.score;
      }
      if (chosen != 0 && score <= top) continue;
      chosen = at;
      top = score;
    }
    if (chosen == 0) return (last.next = NO_MORE);
    const arc = changetype<Hypothesis>(chosen);
    arc.cursor = arc.cursor
      ? changetype<Derivation>(arc.cursor).next
      : changetype<usize>(bestOf(found, arc.from));
    const made = derive(found, arc, changetype<Derivation>(arc.cursor));
    if (isNew(found, node, made)) last.next = changetype<usize>(made);
  }
  return last.next;
}

function write(model: Model, found: Translations, derivation: Derivation, firstFeature: i32): void {
  const arc = derivation.arc;
  if (changetype<usize>(arc.from) == 0) return;
  write(model, found, derivation.before, firstFeature);
  const option = arc.option;
  for (let i = 0; i < option.length; i++) found.words.push(option.words[i]);
  if (option.mark >= 0) found.words.push(option.mark);
  found.phrases.push(arc.choices.start);
  found.phrases.push(arc.choices.end);
  found.phrases.push(found.words.length);
  const features = found.features.items.from(firstFeature);
  features[LANGUAGE] += arc.language;
  features[WORDS] += <f32>(option.length + <i32>(option.mark >= 0));
  features[PHRASES] += 1;
  features[DISTORTION] += <f32>abs(arc.choices.start - arc.from.end);
  features[COPIES] += <f32>(option.pair < 0);
  features[INSERTIONS] += <f32>(option.mark >= 0);
  for (let i = 0; i < model.width && option.pair >= 0; i++)
    features[TABLE + i] += model.features[option.pair * model.width + i];
}

/** Up to `count` translations of a sentence of at least one word, best first. */
export function decode(model: Model, sentence: Sentence, count: i32): Translations {
  const found = create<Translations>();
  found.arena = Arena.create();
  const whole = findBest(model, sentence, found.arena);
  found.words = List.create<i32>();
  found.phrases = List.create<i32>();
  found.ends = List.create<i32>();
  found.features = List.create<f32>();
  found.seen = createPairs(sentence.length * min(count, 100));
  for (let at = changetype<usize>(bestOf(found, whole)), left = count; at != NO_MORE;) {
    const first = found.features.length;
    for (let i = 0; i < TABLE + model.width; i++) found.features.push(0);
    write(model, found, changetype<Derivation>(at), first);
    found.ends.push(found.words.length);
    found.ends.push(found.phrases.length);
    at = --left > 0 ? nextOf(found, whole, changetype<Derivation>(at)) : NO_MORE;
  }
  return found;
}
