import { Gunzip } from 'fflate';
import { EarshotError } from '../core/errors.js';
import { ByteReader, type Bytes, latin1, viewOf } from '../core/byte-reader.js';
import { type Checksum, crc32 } from '../core/checksum.js';

/** Small, since deflate may swell it a thousandfold. */
const PIECE = 2 ** 14;

/** A reader of the input's content: inflated as it goes, if it is gzip. */
export function openContent(input: Bytes | ByteReader, checksum: Checksum = crc32): ByteReader {
  const packed = input instanceof ByteReader ? input : new ByteReader(input);
  if (latin1(packed.peek(2)) !== '\x1f\x8b') return packed;
  const ready: Uint8Array[] = [];
  let sum = 0;
  let ended = false;
  const gunzip = new Gunzip((piece) => {
    sum = checksum(piece, sum);
    if (piece.length > 0) ready.push(piece);
  });
  gunzip.onmember = () => void (sum = 0);
  const inflate = (): void => {
    // fflate checks no CRC, so the last piece always holds the whole trailer.
    ended = packed.peek(PIECE + 8).length < PIECE + 8;
    const piece = new Uint8Array(packed.takeUpTo(ended ? PIECE + 8 : PIECE));
    try {
      gunzip.push(piece, ended);
      if (!ended || viewOf(piece).getUint32(piece.length - 8, true) === sum) return;
    } catch {
      // Reported below.
    }
    throw new EarshotError('it is a damaged or truncated gzip file; copy or compress it again');
  };
  return new ByteReader({
    read(target) {
      while (ready.length === 0) {
        if (ended) return 0;
        inflate();
      }
      const count = Math.min(target.length, ready[0].length);
      target.set(ready[0].subarray(0, count));
      if ((ready[0] = ready[0].subarray(count)).length === 0) ready.shift();
      return count;
    },
  });
}
