// A kernel has the constants that the build worked out. The program may have changed its own since.
import type { CapturedConstant, CompiledKernel } from '../../core/format.js';
import type { LogLine } from '../../core/options.js';

/** Engines may differ in the last digits of a function such as `Math.sin`. */
const TOLERANCE = 1e-12;

function differenceOf(name: string, kept: unknown, live: unknown): string | undefined {
  // On the host, `array<T>(n)` is full of the number 0, whatever T is.
  if (kept === undefined || kept === live || (live === 0 && (kept === false || typeof kept === 'object')))
    return undefined;
  if (typeof kept === 'number' && typeof live === 'number') {
    if (Object.is(kept, live) || Math.abs(1 - live / kept) <= TOLERANCE) return undefined;
  } else if (typeof kept === 'object' && kept && typeof live === 'object' && live) {
    const isList = Array.isArray(kept);
    for (const key of [...(isList ? ['length'] : []), ...Object.keys(kept)]) {
      const inner = isList && key !== 'length' ? `${name}[${key}]` : `${name}.${key}`;
      const found = differenceOf(inner, Reflect.get(kept, key), Reflect.get(live, key));
      if (found) return found;
    }
    return undefined;
  }
  const show = (value: unknown): string => (typeof value === 'object' && value ? 'an object' : String(value));
  return `${name} is ${show(live)} on the host, but the kernel was built with ${show(kept)}. Pass it as an argument.`;
}

function liveValue({ live }: CapturedConstant): unknown {
  try {
    return live();
  } catch {
    // What held it is gone.
    return undefined;
  }
}

/** Gives a check to call before each run. It logs each constant once. */
export function watchConstants(kernel: CompiledKernel, log: (line: LogLine) => void): () => void {
  const watched = new Set(kernel.captured);
  return () => {
    for (const constant of watched) {
      const text = differenceOf(constant.name, constant.value, liveValue(constant));
      if (text && watched.delete(constant))
        log({ level: 'warning', kernel: kernel.name, source: constant.source, text });
    }
  };
}
