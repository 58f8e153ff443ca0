// Elements of any size as words. Those that are no whole number of words are spread out in scratch memory.
import type { Scratch } from '../core/internals.js';
import type { AnyBuffer, Recorder } from '../index.js';
import { u32, u8 } from '../lang/index.js';
import { packBytes, spreadBytes } from './kernels/bytes.kernel.js';
import { isPacked, nameOf, nothing, viewAs, wordsEach, type Words } from './operands.js';

const pairsOf = ({ type }: AnyBuffer): number => ~type.stride & 1;

/** A narrow integer keeps its value, shifted left by `shift`. */
export function readWords(on: Recorder, scratch: Scratch, buffer: AnyBuffer, shift = 0): Words {
  if (!isPacked(buffer)) return viewAs(buffer, u32);
  const words = scratch(u32, buffer.length * wordsEach(buffer));
  const sign = { i8: 0x80, i16: 0x8000 }[nameOf(buffer)] ?? 0;
  on.run(spreadBytes, { threads: words.length }, viewAs(buffer, u8), words, pairsOf(buffer), sign, shift);
  return words;
}

function pack(on: Recorder, words: Words, buffer: AnyBuffer, shift: number, count: Words = nothing(words, u32)): void {
  const bytes = viewAs(buffer, u8);
  on.run(packBytes, { threads: bytes.length }, words, count, bytes, pairsOf(buffer), buffer.type.stride, shift);
}

/** `fill` writes all of the elements, or as many as `count` says once it is done. */
export function writeWords(
  on: Recorder,
  scratch: Scratch,
  buffer: AnyBuffer,
  count: Words | undefined,
  fill: (words: Words) => void,
  shift = 0,
): void {
  if (!isPacked(buffer)) return fill(viewAs(buffer, u32));
  const words = scratch(u32, buffer.length * wordsEach(buffer));
  fill(words);
  pack(on, words, buffer, shift, count);
}

export function changeWords(
  on: Recorder,
  scratch: Scratch,
  buffer: AnyBuffer,
  change: (words: Words) => void,
  shift = 0,
): void {
  const words = readWords(on, scratch, buffer, shift);
  change(words);
  if (isPacked(buffer)) pack(on, words, buffer, shift);
}
