// The posteriors of an HMM alignment (Vogel et al. 1996). A jump's weight falls off geometrically on either side, so
// a step of the forward-backward algorithm is two running sums, and costs the sentence's length and not its square.
// Place 0 is before the other side's first word. A word with no partner stays at the last word's place.

import { Span } from '../span';

/** The weights of a jump of 1 and of each place further, of staying, and of a jump of -1 and of each place further. */
const AHEAD: f32 = 1;
const FURTHER: f32 = 0.45;
const STAY: f32 = 0.25;
const BACK: f32 = 0.12;
const FURTHER_BACK: f32 = 0.6;
/** The prior that a word is linked to the null word, which is to say to none. */
const NULL_PRIOR: f32 = 0.15;

/** `into[i]` is the sum of `from[j]` times the weight of a jump from j to i or, with a `way` of -1, from i to j. */
function jump(from: Span<f32>, into: Span<f32>, places: i32, way: i32): void {
  const first = way > 0 ? 0 : places - 1;
  let sum: f32 = 0;
  for (let n = 0, i = first; n < places; n++, i += way) {
    into[i] = AHEAD * sum + STAY * from[i];
    sum = FURTHER * sum + from[i] + 1e-30;
  }
  sum = 0;
  for (let n = 0, i = places - 1 - first; n < places; n++, i -= way) {
    into[i] += BACK * sum;
    sum = FURTHER_BACK * sum + from[i] + 1e-30;
  }
}

function scaleToOne(values: Span<f32>, count: i32): void {
  let sum: f32 = 1e-30;
  for (let i = 0; i < count; i++) sum += values[i];
  for (let i = 0; i < count; i++) values[i] /= sum;
}

/**
 * Turns each word's probabilities given each of `others` words, and given none, into posteriors, in place. A word's probabilities
 * are `step` apart in `links`, and the next word's start `stride` on. `scratch` needs (words + 5) × (others + 1).
 */
export function forwardBackward(
  links: Span<f32>,
  nullLinks: Span<f32>,
  words: i32,
  others: i32,
  step: i32,
  stride: i32,
  scratch: Span<f32>,
): void {
  const places = others + 1;
  const shares = scratch;
  const given = shares.from(places);
  const reached = given.from(places);
  const after = reached.from(places);
  for (let i = 0; i < places; i++) given[i] = <f32>(i > 0);
  jump(given, shares, places, -1);
  for (let i = 0; i < places; i++) shares[i] = (1 - NULL_PRIOR) / shares[i];

  // Row w is the probability of each place before word w.
  let before = after.from(places);
  for (let i = 0; i < places; i++) before[i] = <f32>(i == 0);
  for (let word = 0; word < words; word++) {
    for (let i = 0; i < places; i++) given[i] = before[i] * shares[i];
    jump(given, reached, places, 1);
    const next = before.from(places);
    next[0] = before[0] * NULL_PRIOR * nullLinks[word];
    for (let i = 1; i < places; i++)
      next[i] = before[i] * NULL_PRIOR * nullLinks[word] + reached[i] * links[word * stride + (i - 1) * step];
    scaleToOne(next, places);
    before = next;
  }

  for (let i = 0; i < places; i++) given[i] = <f32>(i == others);
  jump(given, after, places, -1);
  after[others] = AHEAD / FURTHER;
  for (let word = words - 1; word >= 0; word--) {
    before = before.from(-places);
    for (let i = 0; i < places; i++) given[i] = before[i] * shares[i];
    jump(given, reached, places, 1);
    const own = links.from(word * stride - step);
    const unlinked = NULL_PRIOR * nullLinks[word];
    let none: f32 = 0;
    for (let i = 0; i < places; i++) none += before[i] * unlinked * after[i];
    let total = none + 1e-30;
    given[0] = 0;
    for (let i = 1; i < places; i++) {
      given[i] = own[i * step] * after[i];
      total += own[i * step] = reached[i] * given[i];
    }
    for (let i = 1; i < places; i++) own[i * step] /= total;
    nullLinks[word] = none / total;
    jump(given, reached, places, -1);
    for (let i = 0; i < places; i++) after[i] = reached[i] * shares[i] + unlinked * after[i];
    scaleToOne(after, places);
  }
}
