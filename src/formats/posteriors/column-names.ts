// What the names in a header may mean.

/** A `measure` is a number about a row that is no class, such as its duration. */
export type Role = 'index' | 'time' | 'utterance' | 'speaker' | 'label' | 'measure';

/** For names in lower case, with nothing between their words. pandas leaves the name of its index empty. */
const ROLES: [Role, RegExp][] = [
  [
    'index',
    /^(|unnamed\d+|#|i|n|no|nr|key|id|idx|index|(row|frame|step|sample)s?(id|idx|index|no|nr|num|number)?)$/,
  ],
  [
    'time',
    /^(t|(frame)?time(stamp)?s?|(start|end|begin)(time)?|[tx](min|max)|onset|offset|sec(ond)?s?|ms)(s|ms|sec(ond)?s?)?$/,
  ],
  ['utterance', /^(utt|utterance|file|recording|wav|audio|path|clip|segment)(id|name|path)?$/],
  ['speaker', /^(spk|spkr|speaker)(id|name)?$/],
  [
    'label',
    /^(y|gold|truth|true|ref|reference|pred|predicted|prediction|argmax|y(true|pred)|(true|gold|frame)?(label|target|class|phone|phoneme|state|pdf|senone|token|symbol|word|tag|name)(e?s|id|name)?)$/,
  ],
  ['measure', /^(dur|duration|conf|confidence|score|entropy|weight|channel|fold|split)$/],
];

/** What a column of this name holds, unless it is a class. */
export function roleOf(name: string): Role | undefined {
  const plain = name.toLowerCase().replace(/[\s_.:()[\]-]+/g, '');
  return name && !plain ? undefined : ROLES.find(([, pattern]) => pattern.test(plain))?.[0];
}
