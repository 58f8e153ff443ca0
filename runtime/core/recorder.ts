import type { Heap } from './allocation.js';
import { checkRun } from './arguments.js';
import type { Backend } from './backend.js';
import { asBuffer } from './buffer.js';
import { fail } from './errors.js';
import type { CompiledKernel } from './format.js';
import type { AnyLaunch } from './launch.js';
import { typeName } from './type-name.js';

export type Commands = Pick<Backend, 'dispatch' | 'copy' | 'clear'>;

/** The public `Recorder`: checks each call, and hands what is not empty to `commands`. */
export class CheckingRecorder {
  readonly #commands: Commands;
  /** The graph whose stand-in buffers are allowed. */
  readonly #graph?: object;

  constructor(
    readonly heap: Heap,
    commands: Commands,
    graph?: object,
  ) {
    this.#commands = commands;
    this.#graph = graph;
  }

  run(kernel: CompiledKernel, launch: AnyLaunch, ...args: unknown[]): void {
    const dispatch = checkRun(kernel, launch, args, this.heap, this.#graph);
    if (dispatch.grid.kind !== 'threads' || !dispatch.grid.threads.includes(0)) this.#commands.dispatch(dispatch);
  }

  copy(from: unknown, to: unknown): void {
    const [source, target] = [asBuffer('copy: from', from), asBuffer('copy: to', to)];
    const sourceRange = source.rangeFor('copy: from', this.heap, this.#graph);
    const targetRange = target.rangeFor('copy: to', this.heap, this.#graph);
    const [wanted, given] = [source, target].map(({ length, type }) => `${length} of ${typeName(type.layout)}`);
    if (given !== wanted) fail('argument', `copy: to must hold ${wanted}, not ${given}`);
    if (sourceRange.memory === targetRange.memory) fail('aliased', 'copy: from and to share memory');
    if (source.length) this.#commands.copy(sourceRange, targetRange);
  }

  clear(buffer: unknown): void {
    const range = asBuffer('clear: buffer', buffer).rangeFor('clear: buffer', this.heap, this.#graph);
    if (range.size) this.#commands.clear(range);
  }
}
