// Made-up sentences of an earnings call, as a recogniser might hear them and as they should be written.

/** A part is written as heard, or is [heard, written]. */
const QUARTER = ['first', 'second', 'third', 'fourth'];
const AMOUNT = [
  ['two', '2'],
  ['five', '5'],
  ['eight', '8'],
  ['ten', '10'],
  ['twelve', '12'],
  ['twenty', '20'],
  ['twenty five', '25'],
];
const COUNT = ['three', 'six', 'nine', ['for', 'four'], ['to', 'two']];
const PLACE = ['Canada', 'Mexico', 'Texas', 'Europe', 'Japan'].map((name) => [name.toLowerCase(), name]);
const FIGURE = ['revenue', 'sales', 'profit', ['cash floe', 'cash flow']];
const COMMA = [['', ',']];
const PERCENT = [['percent', '%']];

const SENTENCES = [
  [
    'good',
    ['morning', 'afternoon'],
    COMMA,
    'everyone',
    COMMA,
    'and welcome to our',
    QUARTER,
    'quarter call',
    '.',
  ],
  [FIGURE, ['grew', 'fell', 'rose'], AMOUNT, PERCENT, ['over last year', 'in the quarter'], '.'],
  ['we', ['opened', 'closed', 'bought'], COUNT, ['stores', 'plants'], 'in', PLACE, '.'],
  [
    ['margins', 'costs', 'orders'],
    COMMA,
    'however',
    COMMA,
    'were',
    ['weaker', 'higher', 'lower'],
    'than we had',
    ['hoped', 'planned'],
    '.',
  ],
  ['in', PLACE, COMMA, FIGURE, ['grew', 'fell'], AMOUNT, PERCENT, '.'],
  [[['i', 'I']], 'will now hand the call over for questions', '.'],
  ['are there any', ['questions', 'other questions'], '?'],
  ['thank you for', ['joining us', 'your time'], '.'],
];

/** @param {number} count */
export function madeUpCalls(count) {
  const pairs = Array.from({ length: count }, (_, line) => {
    const parts = SENTENCES[line % SENTENCES.length].map((choices, place) => {
      const pick = Math.floor(1000 * Math.abs(Math.sin(31 * line + 7 * place)));
      const part = typeof choices === 'string' ? choices : choices[pick % choices.length];
      return typeof part === 'string' ? [part.replace(/[.?]/, ''), part] : part;
    });
    const [heard, written] = [0, 1].map((side) =>
      parts
        .map((part) => part[side])
        .filter(Boolean)
        .join(' '),
    );
    return [heard, written[0].toUpperCase() + written.slice(1).replace(/ (?=[,.?%])/g, '')];
  });
  return { source: pairs.map(([heard]) => heard), target: pairs.map(([, written]) => written) };
}
