// Buffer commands move whole words, but a range of narrow numbers may start or end inside one.
import type { ByteRange } from '../core/backend.js';
import type { WebGpuBackend } from './backend.js';
import { MOST_BYTES, moveRows, withStaging } from './move-rows.js';
import { whole, type Memory } from './tracked.js';

type Range = ByteRange<Memory>;

/** Calls `move` for the bytes before the range's first whole word, for its whole words, and for the rest. */
function inParts({ offset, size }: Range, move: (start: number, size: number, isWords: boolean) => void): void {
  const head = Math.min(size, -offset & 3);
  const tail = (size - head) % 4;
  if (head) move(0, head, false);
  if (size > head + tail) move(head, size - head - tail, true);
  if (tail) move(size - tail, tail, false);
}

function moveBytes(backend: WebGpuBackend, from: Range, to: Range): void {
  for (let done = 0; done < to.size; done += MOST_BYTES) {
    const pitch = Math.min(MOST_BYTES, to.size - done);
    const rowAt = ({ memory, offset }: Range) => ({ memory, offset: offset + done, pitch });
    moveRows(backend, rowAt(from), rowAt(to), pitch, 1);
  }
}

/** Without `from`, it clears. */
export function copyUnaligned(backend: WebGpuBackend, from: Range | undefined, to: Range): void {
  if (from && (from.offset - to.offset) % 4) return moveBytes(backend, from, to);
  inParts(to, (start, size, isWords) => {
    const [source, target] = [from, to].map((range) => range && { ...range, offset: range.offset + start, size });
    if (isWords && source) backend.copy(source, target!);
    else if (isWords) backend.clear(target!);
    else if (source) moveBytes(backend, source, target!);
    else withStaging(backend, 4, (zeros) => moveBytes(backend, whole(zeros), target!));
  });
}

export function writeUnaligned(backend: WebGpuBackend, to: Range, bytes: Uint8Array): void {
  inParts(to, (start, size, isWords) => {
    const [part, contents] = [{ ...to, offset: to.offset + start, size }, bytes.subarray(start, start + size)];
    if (isWords) return backend.write(part, contents);
    const memory = backend.createBuffer(4);
    backend.write(whole(memory), Uint8Array.of(...contents, 0, 0, 0).subarray(0, 4));
    backend.copy({ memory, offset: 0, size }, part);
    backend.destroyBuffer(memory);
  });
}
