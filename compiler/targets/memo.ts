// An edit leaves most kernels of a file as they were, and their shaders need not be made again.
import type { Kernel } from '../ir/nodes.js';
import { locate, type Span } from '../ir/span.js';
import type { Target, TargetOutput } from './target.js';

interface Fingerprint {
  /** All of the IR but for where in the source it lies. */
  readonly shape: string;
  readonly spans: readonly Span[];
}

/** It goes through every property, so a new kind of node cannot be missed. An object that is met again gives its number. */
function fingerprintOf(kernel: Kernel): Fingerprint {
  const numbers = new Map<object, number>();
  const spans: Span[] = [];
  const shape = JSON.stringify(kernel, (key, value: unknown) => {
    // JSON has neither -0 nor the numbers that are not finite.
    if (typeof value === 'number') return Object.is(value, -0) ? '-0' : `${value}`;
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value !== 'object' || value === null) return value;
    if (numbers.has(value)) return numbers.get(value);
    numbers.set(value, numbers.size);
    if (key !== 'span') return value;
    spans.push(value as Span);
    return null;
  });
  return { shape, spans };
}

/** The outputs of one build of a file. It takes over what it can from the build before, and the rest is forgotten. */
export class OutputMemo {
  private readonly outputs = new Map<string, TargetOutput>();
  private readonly earlier?: ReadonlyMap<string, TargetOutput>;

  constructor(before?: OutputMemo) {
    this.earlier = before?.outputs;
  }

  /** The same targets, for that kernel alone. */
  targetsFor(kernel: Kernel, targets: readonly Target[]): Target[] {
    let fingerprint: Fingerprint | undefined;
    const remembering = (target: Target): Target => ({
      ...target,
      emit: (lowered, described, options) => {
        const { shape, spans } = (fingerprint ??= fingerprintOf(kernel));
        const places = target.cites === 'lines' ? JSON.stringify(spans.map(locate)) : '';
        const key = [target.name, options.optimize, options.checkable, places, shape].join();
        const output = this.earlier?.get(key) ?? target.emit(lowered, described, options);
        this.outputs.set(key, output);
        return output;
      },
    });
    return targets.map((target) => (target.cites === 'spans' ? target : remembering(target)));
  }
}
