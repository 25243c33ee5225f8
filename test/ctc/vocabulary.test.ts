import { CtcVocabulary } from 'earshot/ctc';
import { expect, test } from 'vitest';

const of = (names, blank?) => new CtcVocabulary({ columns: names.split(','), blank });

test.each([
  ['<pad>,<s>,</s>,<unk>,|,A', 0],
  ['a,b,|,[UNK],[PAD]', 4],
  ['<pad>,a, ,<blank>', 3],
  ['<blk>,▁a,b', 0],
  ['a, ,', 2],
  ['-,|,E', 0],
  ['a,_, ', 1],
])('the blank of %s is found by name', (names, blank) => {
  expect(of(names).blank).toBe(blank);
});

test('a blank in doubt, and labels that do not fit, are refused with the mend', () => {
  expect(() => of('a,b, ')).toThrow(/no column is named .* set `blank`/);
  expect(() => of('<pad>,<eps>,a')).toThrow(/could be column 0, "<pad>", or column 1/);
  expect(() => of('<s>,<pad>,</s>,<unk>,|,E')).toThrow(/could be column 0, "<s>", or column 1/);
  expect(of('<s>,<pad>,</s>,<unk>,|,E', 0).labels[1].kind).toBe('special');
  expect(() => of('a,b', 2)).toThrow(/`blank` must be a whole number from 0 to 1/);
  expect(() => new CtcVocabulary({})).toThrow(/set `columns`/);
  expect(() => new CtcVocabulary({ columns: ['a', 'b'], dim: 3 })).toThrow(
    /3 columns, but .* 2 labels.*NeMo/,
  );
});

test.each([
  ['_,|,A,B', 'delimiter', 'abba', 'A B B A'],
  ['_,▁,▁a,▁ab,b,ba', '▁', 'ABBA', '▁ab ba'],
  ['_,▁,▁a,b', '▁', 'bb', '▁ b b'],
  ['_,▁a,<0xC3>,<0xA9>', '▁', 'aé', '▁a <0xC3> <0xA9>'],
  ['_,a,ab,##b,##ba', '##', 'abba', 'ab ##ba'],
  ['_,Ġ,Ġcaf,Ã,©', 'Ġ', 'café', 'Ġcaf Ã ©'],
  ['_,|,Ġ,A', 'delimiter', 'ġa', 'Ġ A'],
  ['_,|,e,\u0301', 'delimiter', 'é', 'e \u0301'],
  ['_,|,AA1,IY0,UW1', 'each', 'aa1', 'AA1'],
  ['_,你,好', 'each', '你好', '你 好'],
  ['_,A,C,G,T', 'none', 'cat', 'C A T'],
])('%s has boundaries of the kind %s, and spells %s', (names, boundaries, word, spelt) => {
  const vocabulary = of(names);
  const { labels } = vocabulary.spell(word);
  expect(vocabulary.boundaries).toBe(boundaries);
  expect(labels.map((label) => vocabulary.columns[label]).join(' ')).toBe(spelt);
  expect(vocabulary.join(labels)).toBe(vocabulary.fold(word));
});

test('the letter that cannot be written is named', () => {
  expect(of('_,|,A,B').spell('abña')).toEqual({ lacks: 'Ñ' });
  expect(of('_,▁a,b').spell('ab2')).toEqual({ lacks: '2' });
});

test('special labels say nothing of the case', () => {
  expect(['<pad>,<unk>,|,A', '[PAD],|,a', '_,|,a,A'].map((names) => of(names).letterCase)).toEqual([
    'upper',
    'lower',
    'mixed',
  ]);
});
