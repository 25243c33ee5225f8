// British spelling to American. Each rule is narrow enough that it joins no two different words.

/** Words whose "ise" is not the suffix, and so is the same in America. */
const KEEPS_ISE =
  /(?:prom|prem|dem|surm|chem|advert|expert|chast|treat|^mort|exerc|prec|conc|circumc|inc|exc|merchand|parad|franch|desp|pr|sunr|moonr|^cer|^val|^den|^lou|^el|^cr|trell|metropol|^pen|mant)is/;

const RULES: readonly (readonly [RegExp, string])[] = [
  [
    /(arb|ard|arm|behavi|cand|clam|col|demean|endeav|fav|ferv|flav|hon|hum|lab|neighb|od|parl|ranc|rig|rum|sav|savi|splend|succ|tum|val|vap|vig)our/,
    '$1or',
  ],
  [/(al|ol)ys(e|ed|ers?|ing)$/, '$1yz$2'],
  [/(cent|met|lit|theat|spect|lust|scept|fib|calib|sab|somb|meag)re(s?|glass|piece|line)$/, '$1er$2'],
  [/(cent)r(ed|ing)$/, '$1er$2'],
  [
    /(barrel|cancel|channel|counsel|dial|duel|equal|fuel|funnel|jewel|label|level|marshal|marvel|model|panel|pedal|quarrel|rival|shovel|signal|spiral|total|travel|tunnel|unravel)l(ed|ing|ers?|ors?|ous(?:ly)?)$/,
    '$1$2',
  ],
  [/(defen|offen|licen|preten)c(e[sd]?|eless|ing)$/, '$1s$2'],
  [/(catal|anal|dial)og(?:ue(s?)|u(ed|ing))$/, '$1og$2$3'],
  [/(gram)me(s?)$/, '$1$2'],
  [/^(enrol|fulfil|instal|instil|distil|enthral|appal)(s?|ments?)$/, '$1l$2'],
  [/^(skil|wil)(ful)/, '$1l$2'],
  [/(^an|^h|leuk|isch|^p|orthop|encyclop|gyn|medi|^f)ae(?=mi|mo|mat|sth|di|col|val|c[ae])/, '$1e'],
  [/(^|^f|diarrh)oe(?=strog|sophag|dema|t[au]|a$)/, '$1e'],
  [/^(judg|acknowledg|abridg)e(ments?|mental)$/, '$1$2'],
  [/^practis(e[sd]?|ing)$/, 'practic$1'],
  [/manoeuvr(?:e(s?)$|(?=[aei]))/, 'maneuver$1'],
  [/^(m|sm)ould/, '$1old'],
  [/^sceptic/, 'skeptic'],
  [/^sulph/, 'sulf'],
  [/^plough/, 'plow'],
  [/^grey(s?|ed|er|ing|ish)$/, 'gray$1'],
  [/^(focus|bias)s(e[sd]|ing)$/, '$1$2'],
];

/** Words that follow no rule. Those whose American form is also another word, such as "tyre", are left out. */
const WORDS: ReadonlyMap<string, string> = /* @__PURE__ */ new Map([
  ['aeroplane', 'airplane'],
  ['aeroplanes', 'airplanes'],
  ['ageing', 'aging'],
  ['aluminium', 'aluminum'],
  ['artefact', 'artifact'],
  ['artefacts', 'artifacts'],
  ['cosy', 'cozy'],
  ['jewellery', 'jewelry'],
  ['learnt', 'learned'],
  ['moustache', 'mustache'],
  ['pyjamas', 'pajamas'],
  ['speciality', 'specialty'],
  ['specialities', 'specialties'],
  ['woollen', 'woolen'],
]);

/** Takes and gives one word in lower case. */
export function americanSpelling(word: string): string {
  if (word.length < 4 || word.length > 30) return word;
  const listed = WORDS.get(word);
  if (listed) return listed;
  const suffix = /^(.{2,}[^aeiouvw]|.+tiv)is(e[sd]?|ers?|ing(?:ly)?|abl[ey]|ation(?:s|al|ally)?)$/.exec(word);
  const stem = suffix && !KEEPS_ISE.test(word) ? `${suffix[1]}iz${suffix[2]}` : word;
  return RULES.reduce((text, [pattern, american]) => text.replace(pattern, american), stem);
}
