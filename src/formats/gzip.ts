import {
  Z_NO_FLUSH,
  Z_OK,
  Z_STREAM_END,
  ZStream,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
} from 'pako';
import { EarshotError } from '../core/errors.js';
import { ByteReader, type Bytes, CHUNK, latin1 } from '../core/byte-reader.js';

/** zlib's code for a 32 KiB window inside a gzip header and trailer. */
const GZIP_WINDOW = 15 + 16;

/**
 * A reader of the input's content: inflated as it goes, if it is gzip. A gzip file is one or more members, and
 * pako checks the CRC and the length of each. Zeros may follow a member, as on tapes.
 */
export function openContent(input: Bytes | ByteReader): ByteReader {
  const packed = input instanceof ByteReader ? input : new ByteReader(input);
  if (latin1(packed.peek(2)) !== '\x1f\x8b') return packed;
  const stream = new ZStream();
  zlibInflateInit2(stream, GZIP_WINDOW);
  let betweenMembers = false;
  return new ByteReader({
    read(target) {
      Object.assign(stream, { output: target, next_out: 0, avail_out: Math.min(target.length, CHUNK) });
      while (stream.next_out === 0) {
        if (stream.avail_in === 0) {
          const piece = packed.takeSome(CHUNK);
          if (piece.length === 0 && betweenMembers) return 0;
          Object.assign(stream, { input: piece, next_in: 0, avail_in: piece.length });
        }
        if (betweenMembers && stream.input[stream.next_in] === 0) {
          stream.next_in++;
          stream.avail_in--;
          continue;
        }
        const status = zlibInflate(stream, Z_NO_FLUSH);
        betweenMembers = status === Z_STREAM_END;
        if (betweenMembers) zlibInflateReset(stream);
        else if (status !== Z_OK)
          throw new EarshotError('it is a damaged or truncated gzip file; copy or compress it again');
      }
      return stream.next_out;
    },
  });
}
