// IWSLT and WIT3 references: mteval's <doc> and <seg>, WIT3's <talkid> and <seekvideo>, and train.tags files.
// Such files are often not well-formed, so the parser is a forgiving one. It resolves no external entity.

import { Parser } from 'htmlparser2';
import { EarshotError } from '../../core/errors.js';
import type { Piece } from '../../core/types.js';

const SEGMENT = /^(seg|seekvideo)$/;
const STRUCTURE = /^(doc|refset|srcset|tstset|mteval|file|transcription)$/;
const METADATA = /^\s*<\/?(url|keywords|speaker|talkid|title|description|reviewer|translator|doc)[\s>]/i;

export function looksLikeXml(start: string): boolean {
  return /^\s*<(\?xml|!doctype|(xml|mteval|refset|srcset|tstset|doc|seg|url|talkid)([\s>]|$))/i.test(start);
}

/** A train.tags file has a segment on each line that is not a tag. */
export function* readTagged(lines: Iterable<string>): Generator<Piece, void> {
  let document: string | undefined;
  for (const line of lines) {
    document = /^\s*<talkid>\s*([^<\s]+)/i.exec(line)?.[1] ?? document;
    if (!METADATA.test(line)) yield { document, text: line.trim() };
  }
}

export function looksTagged(lines: readonly string[]): boolean {
  return (
    METADATA.test(lines[0]) &&
    lines.some((line) => /^\s*<talkid>/i.test(line)) &&
    !lines.some((line) => /<seg[\s>]/i.test(line))
  );
}

export function* readXml(lines: Iterable<string>): Generator<Piece, void> {
  const ready: Piece[] = [];
  /** How often each document has been opened: its next reference. */
  const versions = new Map<string | undefined, number>();
  let document: string | undefined;
  let segment: string | undefined;
  let talkId: string | undefined;
  let [segments, ended] = [0, false];
  const openDocument = (id?: string): void =>
    void versions.set((document = id), (versions.get(id) ?? -1) + 1);
  const closeSegment = (): void => {
    if (segment === undefined) return;
    if (ended) throw new EarshotError('the file is truncated inside a segment; copy it again');
    ready.push({
      document,
      reference: versions.get(document) ?? 0,
      text: segment.replace(/\s+/g, ' ').trim(),
    });
    segment = undefined;
    segments++;
  };
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const tag = name.toLowerCase();
        if (SEGMENT.test(tag) || STRUCTURE.test(tag)) closeSegment();
        if (SEGMENT.test(tag)) segment = '';
        // A bare <unk> or <laugh> in a segment is a word.
        else if (segment !== undefined && !/^(i|b|u|em|br|hl|p|span)$/.test(tag)) segment += `<${name}>`;
        else if (tag === 'doc') openDocument(attributes.docid ?? attributes.id);
        else if (tag === 'file') document = undefined;
        else if (tag === 'talkid' && document === undefined) talkId = '';
      },
      ontext(text) {
        if (segment !== undefined) segment += text;
        else if (talkId !== undefined) talkId += text;
      },
      onclosetag(name) {
        if (SEGMENT.test(name.toLowerCase())) closeSegment();
        if (talkId !== undefined) openDocument(talkId.trim());
        talkId = undefined;
      },
    },
    { xmlMode: true, lowerCaseAttributeNames: true },
  );
  for (const line of lines) {
    parser.write(`${line.replace(/<(?![a-z/!?])/gi, '&lt;')}\n`);
    yield* ready.splice(0);
  }
  ended = true;
  parser.end();
  if (segments === 0)
    throw new EarshotError(
      'it has no <seg> or <seekvideo> elements; give IWSLT or WIT3 XML, or read it as plain text',
    );
}
