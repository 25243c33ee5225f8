// The ways to say a written figure, as a regular expression. It shares no code with the number grammar, and works in
// the other direction, so that it can judge what the grammar writes.

const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = '- - twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SCALES = { trillion: 1e12, billion: 1e9, million: 1e6, thousand: 1e3, hundred: 100 };
const ORDINALS = {
  one: 'first',
  two: 'second',
  three: 'third',
  five: 'fifth',
  eight: 'eighth',
  nine: 'ninth',
  twelve: 'twelfth',
};
const CURRENCIES = { $: 'dollars?', '€': 'euros?', '¥': 'yen' };

export const NUMBER_WORD = new RegExp(
  `^(${[...SMALL, ...TENS, ...Object.keys(SCALES), 'point'].join('|')})$`,
);

const any = (...forms) => `(?:${forms.filter(Boolean).join('|')})`;
const oneByOne = (digits) => [...digits].map((d) => (d === '0' ? '(?:zero|oh|o)' : SMALL[d])).join(' ');

function whole(n) {
  if (n < 20) return SMALL[n];
  if (n < 100) return TENS[Math.floor(n / 10)] + (n % 10 ? ` ${SMALL[n % 10]}` : '');
  const by = ([name, size]) => {
    const count = Math.floor(n / size);
    return `${count === 1 ? '(?:one |a )?' : `${whole(count)} `}${name}${n % size ? `(?: and)? ${whole(n % size)}` : ''}`;
  };
  return any(
    by(Object.entries(SCALES).find(([, size]) => n >= size)),
    n >= 1000 && n < 1e4 && by(['hundred', 100]),
  );
}

/** "Nineteen oh five", "one twenty five". */
function inPairs(n) {
  return (
    n > 100 &&
    n < 1e4 &&
    n % 100 > 0 &&
    `${whole(Math.floor(n / 100))} ${n % 100 < 10 ? '(?:oh|o) ' : ''}${whole(n % 100)}`
  );
}

function decimal(figure) {
  const [digits, fraction] = figure.replaceAll(',', '').split('.');
  const n = Number(digits);
  if (!fraction) return any(digits[0] !== '0' && whole(n), inPairs(n), oneByOne(digits));
  const after = any(oneByOne(fraction), /^[1-9]\d$/.test(fraction) && whole(+fraction));
  const before = n ? `${any(whole(n), inPairs(n))} ` : '(?:zero |oh )?';
  return any(`${before}point ${after}`, fraction === '5' && `${whole(n)} and a half`);
}

/** For one word such as "$1.5", "31st", "10:30" or "Q3", with any scale after it. Undefined for any other word. */
export function spokenForms(figure, scale = '') {
  const [, sign, amount, suffix] =
    /^([$€¥]?)(\d[\d,]*(?:\.\d+)?|\.\d+)(%|st|nd|rd|th|s)?$/.exec(figure) ?? [];
  const [, hour, minute] = /^(\d\d?):(\d\d)$/.exec(figure) ?? [];
  if (hour) return +minute ? inPairs(100 * hour + +minute) : whole(+hour);
  if (/^Q[1-4]$/.test(figure)) return `q ${SMALL[figure[1]]}`;
  if (!amount) return undefined;
  const said = (scale && amount === '1' ? '(?:one|a)' : decimal(amount)) + (scale && ` ${scale}`);
  if (suffix === '%') return `${said} per ?cent`;
  if (suffix === 's') return said.replace(/ty(?=[|)])/g, 'ties');
  if (suffix)
    return whole(+amount.replaceAll(',', '')).replace(
      /[a-z]+(?=\)*$)/,
      (last) => ORDINALS[last] ?? `${last.replace(/y$/, 'ie')}th`,
    );
  if (!sign) return said;
  const [units, cents] = amount.replaceAll(',', '').split('.');
  const withCents =
    !scale &&
    cents?.length === 2 &&
    `${+units === 1 ? '(?:one|a)' : whole(+units)} ${CURRENCIES[sign]}(?: and)? ${whole(+cents)}(?: cents?)?`;
  return any(`${said} ${CURRENCIES[sign]}`, withCents);
}

/** Whether `spoken` is a way to say `written`, with every unit and every other word. Marks and case do not count. */
export function says(spoken, written) {
  const words = written.split(' ').map((word) => word.replace(/[.,?]+$/, ''));
  const parts = [];
  for (let at = 0; at < words.length; at++) {
    const scale = /\d/.test(words[at]) && Object.hasOwn(SCALES, words[at + 1]) ? words[at + 1] : '';
    parts.push(
      spokenForms(words[at], scale) ??
        words[at]
          .toLowerCase()
          .replace(/^([ap])\.m$/, '$1 ?m')
          .replace(/[$(*+?[\\^|)](?!m$)/g, '\\$&'),
    );
    if (scale) at++;
  }
  return new RegExp(`^${parts.join(' ')}$`).test(spoken.replaceAll('-', ' '));
}
