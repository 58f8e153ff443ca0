import type { Allocation, Resource } from '../core/allocation.js';
import { asBuffer, DeviceBuffer, isBuffer } from '../core/buffer.js';
import type { RuntimeDevice } from '../core/device.js';
import { fail } from '../core/errors.js';
import { original } from '../core/handle.js';
import type { AnyLaunch } from '../core/launch.js';
import { typeName } from '../core/type-name.js';
import { CheckingRecorder } from '../core/recorder.js';
import type { DeviceImage } from '../images/image.js';
import type { Builder } from './builder.js';
import { identityOf, Input, isImage, issueNow, rootOf, webGpuOf, type Node, type RecordPass } from './node.js';
import { encoderFor, FixedRun } from './webgpu.js';

const contentsOf = ({ length, type }: DeviceBuffer): string => `${length} of ${typeName(type.layout)}`;

type RunNode = Node & { kind: 'run' };

/** A run, with real buffers and values in it. */
interface Resolved {
  readonly launch: AnyLaunch;
  readonly args: unknown[];
  readonly fixed?: FixedRun;
}

/** The runs that take no input, and so are the same in every replay. */
const fixedRuns = new WeakMap<Node, Resolved>();

const isInput = (value: unknown): boolean => value instanceof Input || !!(value as Resource)?.allocation?.moves;

/** One replay: what the graph's inputs and stand-ins mean this time. */
export class Replay {
  readonly #device: RuntimeDevice;
  readonly #values: Map<Input, unknown>;
  readonly #buffers = new Map<Allocation, DeviceBuffer>();
  readonly #blocks: ReadonlyMap<Allocation, Resource>;
  readonly #runs = new Map<Node, Resolved>();

  /** `blocks` has the memory of each transient. */
  constructor({ device, inputs, standIns }: Builder, blocks: ReadonlyMap<Allocation, Resource>) {
    this.#device = device;
    this.#blocks = blocks;
    this.#values = new Map(inputs.map((input) => [input, input.read()]));
    for (const [allocation, standIn] of standIns) {
      if (standIn.kind !== 'input') continue;
      const buffer = asBuffer('An input', this.#values.get(standIn.input));
      buffer.memoryFor('An input', device.heap);
      const [wanted, given] = [contentsOf(standIn.whole), contentsOf(buffer)];
      if (given !== wanted) fail('argument', `An input must hold ${wanted}, as when the graph was built, not ${given}`);
      this.#buffers.set(allocation, buffer);
    }
  }

  readonly resolve = (value: unknown): unknown => {
    if (value instanceof Input) {
      return this.#values.has(value) ? this.#values.get(value) : fail('foreign', 'An input belongs to another graph');
    }
    const image = isImage(value) && this.#blocks.get(rootOf(value));
    if (image) return value.within(image as DeviceImage);
    if (!isBuffer(value)) return value;
    const real =
      (this.#blocks.get(value.allocation) as DeviceBuffer | undefined) ?? this.#buffers.get(value.allocation);
    return real
      ? new DeviceBuffer(real.allocation, value.type, value.length, real.byteOffset + value.byteOffset)
      : value;
  };

  #launchOf({ launch: given, uses }: RunNode): AnyLaunch {
    const launch = this.resolve(given) as AnyLaunch | undefined;
    // An input may name a transient only if it did when the memory was shared out.
    const counts = (value: unknown): unknown =>
      value instanceof Input || uses.some((use) => identityOf(use) === (value as DeviceBuffer)?.allocation)
        ? this.resolve(value)
        : value;
    const { threads, workgroups, indirect, offset } = launch ?? {};
    return { threads: counts(threads), workgroups, indirect: counts(indirect), offset };
  }

  #resolveRun(node: RunNode): Resolved {
    const [launch, args] = [this.#launchOf(node), node.args.map(this.resolve)];
    const varies = [node.launch, ...Object.values(node.launch), ...node.args].some(isInput);
    const fixed =
      !varies && webGpuOf(this.#device) ? new FixedRun(this.#device, [node.kernel, launch, args]) : undefined;
    const run = { launch, args, fixed };
    (varies ? this.#runs : fixedRuns).set(node, run);
    return run;
  }

  /** Gives a node to a recorder. A pass of the caller's is only checked, unless that is the device. */
  issue(node: Node, on: CheckingRecorder): void {
    const resolve = this.resolve;
    switch (node.kind) {
      case 'run': {
        const { launch, args, fixed } = fixedRuns.get(node) ?? this.#runs.get(node) ?? this.#resolveRun(node);
        // A loop's gate is no recorder, and keeps its own commands.
        return fixed && on instanceof CheckingRecorder ? fixed.issue(on) : issueNow(on, node.kernel, launch, args);
      }
      case 'copy':
        return on.copy(resolve(node.from), resolve(node.to));
      case 'clear':
        return on.clear(resolve(node.buffer));
      case 'mipmaps':
        return on.generateMipmaps(resolve(node.image));
      case 'pass':
        return 'issue' in node ? node.issue(this, on) : this.#issuePass(node, on === this.#device);
    }
  }

  #issuePass({ name, uses, record }: Node & { record: RecordPass }, forReal: boolean): void {
    const resolved = uses.map((use) => {
      const buffer = this.resolve(use.resource) as Resource;
      buffer.memoryFor(`${name}: ${use.name}`);
      return [buffer, use.writes] as const;
    });
    if (!forReal) return;
    const backend = webGpuOf(this.#device);
    const resolve = (given: DeviceBuffer): DeviceBuffer => {
      const buffer = original(given);
      if (buffer?.mapColumns) return buffer.mapColumns(resolve);
      const declared = uses.some((use) => buffer?.allocation && identityOf(use) === rootOf(buffer));
      return declared
        ? (this.resolve(buffer) as DeviceBuffer)
        : fail('graph', `${name} uses a buffer that is not among its reads and writes`);
    };
    record(backend && encoderFor(backend, resolved), resolve);
  }
}
