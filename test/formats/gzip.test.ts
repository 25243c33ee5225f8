import { gzipSync } from 'node:zlib';
import { readLines } from 'earshot/formats';
import { expect, test } from 'vitest';

const members = ['a\nb\n', '', 'c\n'].map((part) => gzipSync(part));
const whole = Buffer.concat(members);

function inPieces(bytes, size) {
  let at = 0;
  return {
    read: (target) => bytes.copy(target, 0, at, (at = Math.min(at + size, at + target.length, bytes.length))),
  };
}

test('members are joined, wherever the reads end, and zeros may follow them', () => {
  for (let size = 1; size <= whole.length; size++)
    expect([...readLines(inPieces(whole, size))]).toEqual(['a', 'b', 'c']);
  expect([...readLines(Buffer.concat([whole, Buffer.alloc(600)]))]).toEqual(['a', 'b', 'c']);
});

test("a wrong bit in any member's CRC or length is refused", () => {
  let end = 0;
  for (const member of members) {
    end += member.length;
    for (let at = end - 8; at < end; at++) {
      const damaged = Buffer.from(whole);
      damaged[at] ^= 1;
      expect(() => [...readLines(damaged)]).toThrow(/damaged or truncated gzip/);
    }
  }
});

test('a file that stops inside a member, or goes on with something else, is refused', () => {
  for (let cut = 1; cut < members[2].length; cut++)
    expect(() => [...readLines(whole.subarray(0, -cut))]).toThrow(/damaged or truncated gzip/);
  expect(() => [...readLines(Buffer.concat([whole, Buffer.from('d\n')]))]).toThrow(/damaged/);
});
