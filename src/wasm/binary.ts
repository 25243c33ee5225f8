// A compiled module as printable text, which gzips to about the size of its bytes. Base64 takes a third more.

/** As scripts/build.js writes it. */
export interface Binary {
  /** The codes of the bytes 0 to 255, then those of the module. A code is one character, or one of {|}~ and another. */
  text: string;
  /** Where the flags of its memory import are. */
  memoryFlags: number;
}

const [LAST_SINGLE, SHARED] = [122, 2];

/** A module takes shared memory or private, by one flag. */
export function bytesOfBinary({ text, memoryFlags }: Binary, shared?: boolean): Uint8Array<ArrayBuffer> {
  const [byteOf, bytes] = [new Uint8Array(1024), new Uint8Array(text.length)];
  let count = -256;
  for (let at = 0; at < text.length; count++) {
    let code = text.charCodeAt(at++);
    if (code > LAST_SINGLE) code = 128 * (code - LAST_SINGLE) + text.charCodeAt(at++);
    if (count < 0) byteOf[code] = count + 256;
    else bytes[count] = byteOf[code];
  }
  if (shared) bytes[memoryFlags] |= SHARED;
  return bytes.subarray(0, count);
}
