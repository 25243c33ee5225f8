// The `english` normaliser.

/** The words of a line in lower case, without punctuation, fillers and tags, parted by single spaces. */
export function normalizeEnglish(line: string): string {
  return line
    .toLowerCase()
    .replace(/<[^<>]*>|\[[^[\]]*\]/g, ' ')
    .replace(/\p{Pd}/gu, ' ')
    .replace(/\p{P}/gu, '')
    .split(/\s+/)
    .filter((word) => !/^(?:u+[hm]+|h?mm+|)$/.test(word))
    .join(' ');
}
