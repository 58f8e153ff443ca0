import { isBuffer, wholeNumber, type DeviceBuffer } from '../core/buffer.js';
import { assertWithin, fail } from '../core/errors.js';
import { original } from '../core/handle.js';
import { assertFunction } from '../core/scalars.js';
import type { Builder } from '../graph/builder.js';
import type { Node } from '../graph/node.js';
import type { BufferOf, GraphBuilder } from '../index.js';
import { u32 } from '../lang/index.js';
import { issueLoop } from './gates.js';
import { Operands, type Words } from './operands.js';
import { assertOnly } from './own-options.js';

/** What `repeat` takes. */
export interface RepeatOptions {
  /** The loop stops once the first element is not zero. That is tested before each iteration, the first included. */
  until: BufferOf<u32>;
  /** The most iterations. A GPU is given the commands for all of them. */
  max: number;
}

const MAX_STEPS = 2 ** 20;

/** How many nodes a loop comes to, with its iterations written out. */
const stepsOfLoops = new WeakMap<Node, number>();

function assertRepeatable(node: Node): void {
  if (node.kind === 'run' || stepsOfLoops.has(node)) return;
  if (node.kind === 'pass')
    fail('graph', `repeat: a GPU cannot skip the pass ${node.name}, so add it outside the loop`);
  if (node.uses.some(({ resource }) => !isBuffer(resource)))
    fail('graph', `repeat: a GPU cannot skip ${node.name} of an image, so do that with a kernel, or outside the loop`);
}

/** Repeats the nodes that `body` adds to the graph, until a flag on the GPU says stop. `body` is called once. */
export function repeat(graph: GraphBuilder, options: RepeatOptions, body: () => void): void {
  const operands = new Operands('repeat', graph);
  const builder = original(graph) as unknown as Builder;
  const { nodes, device } = builder;
  if (!nodes) operands.reject('it takes a graph that is being built, not a device or a recorder');
  assertOnly(operands, options, 'until', 'max');
  const until = operands.words('until', options.until, 'read', 1);
  const max = wholeNumber('repeat: max', options.max);
  assertFunction('repeat: body', body);

  const first = nodes.length;
  let added: Node[];
  try {
    graph.pass({ name: 'repeat', reads: [until.subarray(0, 1)] }, () => {});
    const result: unknown = body();
    if (result instanceof Promise) {
      result.catch(() => {});
      fail('graph', 'repeat: body cannot be async');
    }
  } finally {
    added = nodes.splice(first);
  }
  const inner = added.slice(1);
  inner.forEach(assertRepeatable);
  const steps = max * inner.reduce((sum, node) => sum + (stepsOfLoops.get(node) ?? 1), 1);
  assertWithin('repeat: max times the nodes of an iteration', steps, 'maxSteps', MAX_STEPS);

  const word = builder.scratch(u32, 1);
  const loop: Node = {
    kind: 'pass',
    name: 'repeat',
    // All that it uses lives through all of it, and there may be no iteration to replace anything.
    uses: [
      ...added.flatMap(({ uses }) => uses.map((use) => ({ ...use, replaces: false }))),
      { name: 'its gate', resource: word, reads: false, writes: true },
    ],
    issue(replay, on) {
      const flag = replay.resolve(until) as DeviceBuffer;
      flag.memoryFor('repeat: until');
      const gate = replay.resolve(word) as Words;
      issueLoop(
        { device, max, flag, gate, body: (to) => inner.forEach((node) => replay.issue(node, to as typeof on)) },
        on,
      );
    },
  };
  stepsOfLoops.set(loop, steps);
  nodes.push(loop);
}
