import type { Allocation } from '../core/allocation.js';
import { allocationSize, asBuffer, DeviceBuffer, isBuffer } from '../core/buffer.js';
import type { RuntimeDevice } from '../core/device.js';
import { fail } from '../core/errors.js';
import { isWritten, type CompiledKernel, type ImageFormat, type Layout } from '../core/format.js';
import { Handle, original, unwrapCalls } from '../core/handle.js';
import type { AnyLaunch } from '../core/launch.js';
import { membersOf } from '../core/layout.js';
import { assertOptions } from '../core/options.js';
import { CheckingRecorder, type ColumnsKernel, type Commands, type Staging } from '../core/recorder.js';
import type { ElementType } from '../core/element-type.js';
import { wrongArgument } from '../core/scalars.js';
import type { ImageOptions } from '../images/api.js';
import type { DeviceImage } from '../images/image.js';
import type { PassOptions } from './api.js';
import {
  Input,
  isImage,
  transientOf,
  type Node,
  type RecordPass,
  type StandIn,
  type Transient,
  type Use,
  issueNow,
} from './node.js';

type ImageTransient = [format: ImageFormat, size: readonly number[], options?: ImageOptions];

export const NO_COMMANDS: Commands = { dispatch() {}, copy() {}, clear() {}, perform() {} };

/** Runs nothing itself. It has the device so that a call can take scratch memory, as it will in earnest. */
export class Checker extends CheckingRecorder {
  constructor(
    readonly device: RuntimeDevice,
    commands: Commands,
    graph?: object,
  ) {
    super(device.heap, commands, graph);
  }
}

/** A copy of a uniform that has passed its check, which later changes to the original do not reach. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- it has been checked against the layout
function snapshot(layout: Layout, value: any): unknown {
  if (layout.kind === 'scalar') return value;
  if (layout.kind === 'struct' && layout.codec) {
    const view = new DataView(new ArrayBuffer(layout.size));
    layout.codec.pack(view, 0, value);
    return layout.codec.unpack(view, 0);
  }
  if (layout.kind === 'matrix' && typeof value[0] === 'number') return Array.from(value);
  return Object.fromEntries(membersOf(layout).map(([key, , member]) => [key, snapshot(member, value[key])]));
}

/** Where the bytes from `start` on stop being in one of the ranges. */
const writtenUpTo = (ranges: Transient['written'], start: number): number =>
  ranges.toSorted(([a], [b]) => a - b).reduce((end, [from, to]) => (from <= end ? Math.max(end, to) : end), start);

const current = <T>(value: T | Input): T => (value instanceof Input ? (value.read() as T) : value);

/** The public `GraphBuilder`. Each call is checked as it is made, so that an error points at it. */
export class Builder extends Handle {
  readonly nodes: Node[] = [];
  readonly standIns = new Map<Allocation, StandIn>();
  readonly inputs: Input[] = [];
  readonly #checker: CheckingRecorder;
  #closed = false;

  constructor(readonly device: RuntimeDevice) {
    super();
    this.#checker = new Checker(device, NO_COMMANDS, this);
  }

  close(): void {
    this.#closed = true;
  }

  #assertOpen(): void {
    if (this.#closed)
      fail('graph', 'This graph is already built: add its work before the function that builds it returns');
  }

  #standIn(type: ElementType, length: number): DeviceBuffer {
    return new DeviceBuffer({ heap: this.device.heap, memory: {}, free() {}, graph: this }, type, length);
  }

  #add(node: Node): void {
    this.#assertOpen();
    const ranges = node.uses.flatMap((use) => {
      const { byteOffset, byteLength } = use.resource as DeviceBuffer;
      const [start, end] = isImage(use.resource) ? use.resource.span : [byteOffset, byteOffset + byteLength];
      const transient = transientOf(use, this.standIns);
      return transient && start < end ? { use, written: transient.written, start, end } : [];
    });
    for (const { use, written, start, end } of ranges) {
      if (!use.reads || (node.kind === 'copy' && node.staging?.isUnread)) continue;
      const what = `${node.name} reads ${use.name}, a transient`;
      if (!written.some(([from, to]) => from < end && start < to))
        fail('graph', `${what} that nothing has written: clear or fill it first`);
      // Only of a copy is it known that it reads every element.
      if (node.kind === 'copy' && !node.staging && !isImage(use.resource) && writtenUpTo(written, start) < end)
        fail('graph', `${what} that is only partly written: clear or fill it first`);
    }
    for (const { use, written, start, end } of ranges) if (use.writes) written.push([start, end]);
    this.nodes.push(node);
  }

  #overwrite(name: string, resource: Use['resource']): Use {
    const whole = this.standIns.get((resource as DeviceBuffer).allocation)?.whole;
    const replaces = isImage(whole)
      ? resource === whole && whole.levels === 1
      : whole && (resource as DeviceBuffer).length === whole.length;
    return { name, resource, reads: false, writes: true, replaces };
  }

  transient(...given: [ElementType, number] | ImageTransient): DeviceBuffer | DeviceImage {
    this.#assertOpen();
    if (typeof given[0] !== 'string') return this.#transientBuffer(...(given as [ElementType, number]));
    const { heap } = this.device;
    const image = heap
      .use()
      .images()
      .transientImage(heap, this, ...(given as ImageTransient));
    this.standIns.set(image.whole.allocation, { kind: 'transient', ...image, written: [] });
    return image.whole;
  }

  #transientBuffer(type: ElementType, length: number): DeviceBuffer {
    this.#assertOpen();
    if (type?.createBuffer)
      return type.createBuffer({ buffer: (field) => this.#transientBuffer(field, length) }, length);
    const size = allocationSize(this.device.heap, type, length);
    const whole = this.#standIn(type, length);
    this.standIns.set(whole.allocation, { kind: 'transient', whole, size, written: [] });
    return whole;
  }

  /** For the primitives, which know that they write their scratch memory before they read it. */
  readonly scratch = (type: ElementType, length: number): DeviceBuffer => {
    const whole = this.#transientBuffer(type, length);
    (this.standIns.get(whole.allocation) as Transient).written.push([0, whole.byteLength]);
    return whole;
  };

  input(read: () => unknown): DeviceBuffer | Input {
    this.#assertOpen();
    if (typeof read !== 'function') fail('argument', 'input takes a function that gives the value, such as () => dt');
    let value = original(read());
    const input = new Input(() => (value = original(read())));
    this.inputs.push(input);
    if (!isBuffer(value)) return input;
    // A replay reads the inputs in order, so each column's finds the whole one read already.
    const built = value;
    if (built.mapColumns)
      return built.mapColumns((_, k) => this.input(() => built.columnsOf!('An input', value)[k]) as DeviceBuffer);
    const whole = this.#standIn(value.type, value.length);
    whole.allocation.moves = true;
    this.standIns.set(whole.allocation, { kind: 'input', whole, input });
    return whole;
  }

  run(kernel: ColumnsKernel, launch: AnyLaunch | Input, ...args: unknown[]): void {
    if (kernel?.dispatch) kernel.dispatch(this, launch as AnyLaunch, args);
    else this.issue(kernel, launch, args);
  }

  issue(kernel: CompiledKernel, launch: AnyLaunch | Input, given: unknown[]): void {
    const now = current(launch);
    issueNow(this.#checker, kernel, now, given.map(current));
    const uses: Use[] = [];
    const args = kernel.parameters.map((parameter, index) => {
      const arg = given[index];
      if (parameter.kind === 'uniform') return arg instanceof Input ? arg : snapshot(parameter.layout, arg);
      const { name, access } = parameter;
      uses.push({
        name,
        resource: arg as Use['resource'],
        reads: access.startsWith('read'),
        writes: isWritten(access),
      });
      return arg;
    });
    if (!(launch instanceof Input)) {
      launch = Object.fromEntries(
        Object.entries(launch).map(([key, value]) => [key, Array.isArray(value) ? [...value] : original(value)]),
      );
    }
    const counts = original(now.indirect ?? now.threads);
    if (isBuffer(counts)) uses.push({ name: 'its launch', resource: counts, reads: true, writes: false });
    this.#add({ kind: 'run', name: kernel.name, uses, kernel, launch, args });
  }

  copy(from: DeviceBuffer, to: DeviceBuffer, staging?: Staging): void {
    if (isBuffer(from) && from.copy) return from.copy(this, to);
    this.#checker.copy(current(from), current(to));
    const uses = [
      { name: staging?.column ?? 'from', resource: from, reads: true, writes: false },
      this.#overwrite('to', to),
    ];
    this.#add({ kind: 'copy', name: staging ? `copy for ${staging.kernel}` : 'copy', uses, from, to, staging });
  }

  clear(buffer: DeviceBuffer): void {
    if (isBuffer(buffer) && buffer.clear) return buffer.clear(this);
    this.#checker.clear(current(buffer));
    this.#add({ kind: 'clear', name: 'clear', uses: [this.#overwrite('buffer', buffer)], buffer });
  }

  generateMipmaps(image: DeviceImage | Input): void {
    this.#checker.generateMipmaps(current(image));
    const uses = [{ name: 'image', resource: image, reads: true, writes: true }];
    this.#add({ kind: 'mipmaps', name: 'generateMipmaps', uses, image });
  }

  pass(options: PassOptions, record: RecordPass): void {
    if (typeof record !== 'function') fail('argument', 'pass takes its options, and then a function');
    assertOptions(options, ['name', 'reads', 'writes'], 'pass: options');
    const { name = 'pass' } = options;
    if (typeof name !== 'string') wrongArgument('pass: name', 'a string', name);
    const usesOf = (key: 'reads' | 'writes'): Use[] =>
      [options[key] ?? []].flat().flatMap((buffer, index) => {
        const what = `${key}[${index}]`;
        const whole = isImage(buffer) ? original(buffer) : asBuffer(`${name}: ${what}`, buffer);
        return ((whole as DeviceBuffer).columns ?? [whole]).map((resource) => {
          resource.memoryFor(`${name}: ${what}`, this.device.heap, this);
          return { name: what, resource, reads: key === 'reads', writes: key === 'writes' };
        });
      });
    this.#add({ kind: 'pass', name, uses: [...usesOf('reads'), ...usesOf('writes')], record });
  }
}
unwrapCalls(Builder.prototype);
