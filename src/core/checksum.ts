import crc from 'crc-32';

/** CRC-32 of `bytes`, continued from `previous`. earshot/node passes Node's own, which is faster. */
export type Checksum = (bytes: Uint8Array, previous: number) => number;

export const crc32: Checksum = (bytes, previous) => crc.buf(bytes, previous) >>> 0;
