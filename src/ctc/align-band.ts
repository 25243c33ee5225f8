// Chooses the tokens that the search considers at each frame, so that its cost grows with the length and not its square.
//
// Runs of labels that the model's greedy output shares with the text are anchors. The longest chain of them that rises
// in both time and text holds the band in place, however much either side lacks in between.

/** A table of at most this many frames × tokens is searched whole. A larger stretch without anchors is tried again. */
const WHOLE_CELLS = 2 ** 20;
/** The band reaches this many anchors beyond the two around a frame, as one at the edge of a mismatch may be false. */
const SLACK = 2;
/** A run that occurs more often than this in the text says too little. */
const MOST_OCCURRENCES = 64;
/** A band of more cells than this is narrowed, though not below this many tokens. A cell takes a byte. */
const MOST_CELLS = 2 ** 26;
const LEAST_WIDTH = 512;

/** Labels, each with its place: a frame or a token's number. */
export interface PlacedLabels {
  labels: Int32Array;
  places: Int32Array;
}

/** The first and last token for each frame, and for the end after the last frame. */
export interface Band {
  lows: Int32Array;
  highs: Int32Array;
  cells: number;
}

/** Indices into the heard labels and the written ones. */
type Anchor = [heard: number, written: number];

function hashOf(labels: Int32Array, from: number, length: number): number {
  let hash = 0;
  for (let i = from; i < from + length; i++) hash = Math.imul(hash + labels[i] + 1, 0x9e3779b1);
  return hash;
}

/** The longest rising chain of shared runs between two anchors, by patience sorting. */
function chain(heard: Int32Array, written: Int32Array, from: Anchor, to: Anchor, length: number): Anchor[] {
  // A hash table whose buckets list the text's runs from the last to the first.
  const first = from[1] + 1;
  const runs = Math.max(0, to[1] - length - first + 1);
  const shift = Math.clz32(runs + 1) - 1;
  const heads = new Int32Array(2 ** (32 - shift)).fill(-1);
  const [hashes, links] = [new Int32Array(runs), new Int32Array(runs)];
  for (let run = 0; run < runs; run++) {
    const bucket = (hashes[run] = hashOf(written, first + run, length)) >>> shift;
    links[run] = heads[bucket];
    heads[bucket] = run;
  }
  // `ends[n]` is the chain of n + 1 anchors that ends earliest in the text, and `tails[n]` is where.
  type Link = { at: number; run: number; before?: Link };
  const ends: Link[] = [];
  const tails: number[] = [];
  for (let at = from[0] + 1; at + length <= to[0]; at++) {
    const hash = hashOf(heard, at, length);
    const found: number[] = [];
    for (let run = heads[hash >>> shift]; run >= 0 && found.length <= MOST_OCCURRENCES; run = links[run])
      if (hashes[run] === hash) found.push(run);
    if (found.length === 0) continue;
    for (const run of found.length > MOST_OCCURRENCES ? [] : found) {
      let low = 0;
      for (let high = tails.length; low < high;) {
        const middle = (low + high) >> 1;
        if (tails[middle] < run) low = middle + 1;
        else high = middle;
      }
      if (tails[low] === run) continue;
      tails[low] = run;
      ends[low] = { at, run, before: low > 0 ? ends[low - 1] : undefined };
    }
    at += length - 1;
  }
  const anchors: Anchor[] = [];
  for (let link = ends.at(-1); link; link = link.before) anchors.push([link.at, first + link.run]);
  return anchors.reverse();
}

/** Frames and tokens that the path should pass near, from the start to the end. */
function findCorners(
  heard: PlacedLabels,
  written: PlacedLabels,
  end: [frame: number, token: number],
  runLength: number,
): [frame: number, token: number][] {
  const cornerOf = ([h, w]: Anchor): [number, number] =>
    h < 0 ? [0, 0] : h === heard.labels.length ? end : [heard.places[h], written.places[w]];
  let anchors: Anchor[] = [
    [-1, -1],
    [heard.labels.length, written.labels.length],
  ];
  for (const length of [runLength, runLength >> 1]) {
    anchors = anchors.flatMap((to, i, all) => {
      if (i === 0) return [to];
      const [a, b] = [cornerOf(all[i - 1]), cornerOf(to)];
      if ((b[0] - a[0]) * (b[1] - a[1]) <= WHOLE_CELLS) return [to];
      return [...chain(heard.labels, written.labels, all[i - 1], to, length), to];
    });
  }
  return anchors.map(cornerOf);
}

/** `runLength` is the number of labels in an anchor. With 0 there are none, and the band follows the diagonal. */
export function findBand(
  heard: PlacedLabels,
  written: PlacedLabels,
  frames: number,
  tokens: number,
  runLength: number,
): Band {
  const end: [number, number] = [frames, tokens];
  const corners = runLength ? findCorners(heard, written, end, runLength) : [[0, 0], end];
  const [lows, highs] = [new Int32Array(frames + 1), new Int32Array(frames + 1)];
  for (let width = 2 * tokens + 2; ; width = Math.max(LEAST_WIDTH, width >> 1)) {
    let cells = 0;
    for (let i = 0; i + 1 < corners.length; i++) {
      const [[from, first], [to, last]] = [corners[i], corners[i + 1]];
      const low = corners[Math.max(0, i - SLACK)][1];
      const high = corners[Math.min(corners.length - 1, i + 1 + SLACK)][1];
      const pace = (last - first) / (to - from);
      for (let frame = from; frame < to; frame++) {
        const centre = first + (frame - from) * pace;
        lows[frame] = Math.max(low, centre - width / 2);
        highs[frame] = Math.min(high, centre + pace + width / 2);
        cells += highs[frame] - lows[frame] + 1;
      }
    }
    lows[frames] = lows[Math.max(0, frames - 1)];
    highs[frames] = tokens;
    cells += tokens - lows[frames] + 1;
    if (cells <= Math.max(MOST_CELLS, (frames * LEAST_WIDTH) / 2) || width <= LEAST_WIDTH)
      return { lows, highs, cells };
  }
}
