// Command graphs. They are loaded when the first one is built.
import type { Allocation, Resource } from '../core/allocation.js';
import type { Recorder } from '../core/api.js';
import { createBuffer } from '../core/buffer.js';
import type { RuntimeDevice } from '../core/device.js';
import { fail } from '../core/errors.js';
import { Handle, unwrapCalls } from '../core/handle.js';
import type { EncoderRecorder } from '../core/interop.js';
import { CheckingRecorder, type Commands } from '../core/recorder.js';
import { assertFunction } from '../core/scalars.js';
import { u32 } from '../lang/scalars.js';
import { hasTimestamps, timeByTimestamps } from '../webgpu/timestamps.js';
import type { Graph, GraphBuilder, GraphNode } from './api.js';
import { Builder, Checker, NO_COMMANDS } from './builder.js';
import { toMermaid } from './mermaid.js';
import { memoryOf, webGpuOf, type Node } from './node.js';
import { Replay } from './replay.js';
import { assignBlocks, dependencies, liveNodes } from './schedule.js';
import { usageChecks, warmUp } from './webgpu.js';

const totalSize = (items: readonly { size: number }[]): number => items.reduce((sum, { size }) => sum + size, 0);

class BuiltGraph extends Handle implements Graph {
  readonly nodes: readonly GraphNode[];
  readonly dropped: readonly string[];
  readonly memory: Graph['memory'];
  readonly #builder: Builder;
  readonly #device: RuntimeDevice;
  readonly #live: readonly Node[];
  readonly #blocks = new Map<Allocation, Resource>();
  #disposed = false;

  constructor(builder: Builder) {
    super();
    const { device, nodes, standIns } = builder;
    this.#builder = builder;
    this.#device = device;
    this.#live = liveNodes(nodes, standIns);
    const live = new Set(this.#live);
    const after = dependencies(this.#live);
    this.nodes = this.#live.map(({ kind, name }, index) => ({
      kind: kind === 'mipmaps' ? 'copy' : kind,
      name,
      after: after[index],
    }));
    this.dropped = nodes.filter((node) => !live.has(node)).map(({ name }) => name);

    const blocks = assignBlocks(this.#live, standIns);
    this.memory = { logical: totalSize(blocks.flatMap((block) => block.transients)), physical: totalSize(blocks) };
    for (const { size, transients } of blocks) {
      const memory = transients[0].allocate?.() ?? createBuffer(device.heap, u32, size / 4);
      for (const { whole } of transients) this.#blocks.set(whole.allocation, memory);
    }
  }

  /** Makes all that a replay needs. */
  async prepare(): Promise<void> {
    const runs = this.#live.filter((node) => node.kind === 'run');
    const kernels = new Set(runs.map((node) => node.kernel));
    const backend = webGpuOf(this.#device);
    this.#checked({ ...NO_COMMANDS, dispatch: ({ kernel }) => void kernels.add(kernel) });
    await this.#device.prepare(...kernels);
    if (backend) this.#checked({ ...NO_COMMANDS, dispatch: (dispatch) => warmUp(backend, dispatch) });
  }

  /** Reads the inputs and checks every node, so that a replay either runs whole or changes nothing. */
  #checked(commands?: Commands): Replay {
    if (this.#disposed) fail('disposed', 'The graph is disposed');
    this.#device.heap.use();
    const replay = new Replay(this.#builder, this.#blocks);
    const backend = webGpuOf(this.#device);
    const checker = new Checker(this.#device, commands ?? (backend ? usageChecks(backend) : NO_COMMANDS));
    for (const node of this.#live) replay.issue(node, checker);
    return replay;
  }

  #recycleBlocks(): void {
    for (const block of this.#blocks.values()) this.#device.heap.backend.recycle?.(memoryOf(block));
  }

  run(on?: Recorder): void {
    const device = this.#device;
    const target: unknown = on ?? device;
    if (target instanceof Builder) fail('graph', 'A graph cannot replay inside another: build both with one function');
    if (!(target instanceof CheckingRecorder)) fail('argument', 'on must be the device, or what device.record gave');
    if (target.heap !== device.heap) fail('foreign', 'The graph belongs to another device');
    const replay = this.#checked();
    this.#recycleBlocks();
    const work = (): void => device.batch(() => this.#live.forEach((node) => replay.issue(node, device)));
    const { encoder } = target as Partial<Pick<EncoderRecorder, 'encoder'>>;
    if (encoder) device.heap.backend.record!(encoder, work);
    else work();
  }

  async time(): ReturnType<Graph['time']> {
    const device = this.#device;
    const backend = webGpuOf(device);
    const replay = this.#checked();
    this.#recycleBlocks();
    const steps = this.#live.map((node) => ({ inPass: node.kind === 'run', issue: () => replay.issue(node, device) }));
    if (backend && hasTimestamps(backend)) {
      const milliseconds = steps.length ? await timeByTimestamps(backend, steps) : [];
      if (!milliseconds)
        fail(
          'unsupported',
          "This GPU's timestamps are all zero. The graph has run; from now on, time() uses the wall clock",
        );
      return { clock: 'gpu', milliseconds };
    }
    // A read waits for all work before it.
    const fence = createBuffer(device.heap, u32, 1);
    try {
      await fence.readBytes();
      const milliseconds: number[] = [];
      for (const { issue } of steps) {
        const start = performance.now();
        device.batch(issue);
        await fence.readBytes();
        milliseconds.push(performance.now() - start);
      }
      return { clock: 'wall', milliseconds };
    } finally {
      fence.dispose();
    }
  }

  toMermaid(): string {
    return toMermaid(this.#live, this.#builder.standIns);
  }

  dispose(): void {
    this.#disposed = true;
    for (const buffer of this.#blocks.values()) buffer.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
unwrapCalls(BuiltGraph.prototype);

export async function buildGraph(device: RuntimeDevice, build: (graph: GraphBuilder) => void): Promise<Graph> {
  assertFunction('build', build);
  const builder = new Builder(device);
  try {
    const result: unknown = build(builder as unknown as GraphBuilder);
    if (result instanceof Promise) {
      result.catch(() => {});
      fail('graph', 'The function that builds a graph cannot be async');
    }
  } finally {
    builder.close();
  }
  const graph = new BuiltGraph(builder);
  try {
    await graph.prepare();
  } catch (error) {
    graph.dispose();
    throw error;
  }
  return graph;
}
