// Which nodes run, what each must follow, and which transients share memory.
import { identityOf, transientOf, type Node, type StandIns, type Transient, type Use } from './node.js';

/** The nodes whose work can be seen from outside the graph, and those that they rely on. */
export function liveNodes(nodes: readonly Node[], standIns: StandIns): Node[] {
  const needed = new Set<object>();
  const isSeen = (use: Use): boolean => use.writes && (!transientOf(use, standIns) || needed.has(identityOf(use)));
  const live: Node[] = [];
  for (const node of nodes.toReversed()) {
    const hasEffects = node.kind === 'pass' || (node.kind === 'run' && node.kernel.logSites.length > 0);
    if (!hasEffects && !node.uses.some(isSeen)) continue;
    for (const use of node.uses) if (use.replaces) needed.delete(identityOf(use));
    for (const use of node.uses) if (use.reads) needed.add(identityOf(use));
    live.push(node);
  }
  return live.reverse();
}

/** For each node: the last writer of all that it uses, and the readers since then of all that it writes. */
export function dependencies(nodes: readonly Node[]): number[][] {
  const history = new Map<object, { writer?: number; readers: number[] }>();
  return nodes.map(({ uses }, index) => {
    const after = new Set<number>();
    for (const use of uses) {
      const { writer, readers } = history.get(identityOf(use)) ?? { readers: [] };
      if (writer !== undefined && (use.reads || use.writes)) after.add(writer);
      if (use.writes) for (const reader of readers) after.add(reader);
      else if (use.reads) readers.push(index);
      history.set(identityOf(use), use.writes ? { writer: index, readers: [] } : { writer, readers });
    }
    after.delete(index);
    return [...after].sort((a, b) => a - b);
  });
}

/** One buffer or image, which transients have to themselves in turn. */
export interface Block {
  size: number;
  readonly transients: Transient[];
}

/**
 * Each transient takes a whole block, never a part of one: within a dispatch, WebGPU and WebGL2 let no buffer be both
 * read and written through two bindings.
 */
export function assignBlocks(nodes: readonly Node[], standIns: StandIns): Block[] {
  const transientsOf = ({ uses }: Node): Set<Transient> =>
    new Set(uses.flatMap((use) => transientOf(use, standIns) ?? []));
  const lastUse = new Map<Transient, Node>();
  for (const node of nodes) for (const transient of transientsOf(node)) lastUse.set(transient, node);

  const blockOf = new Map<Transient, Block>();
  const idle: Block[] = [];
  for (const node of nodes) {
    const transients = [...transientsOf(node)].sort((a, b) => b.size - a.size);
    for (const transient of transients.filter((candidate) => !blockOf.has(candidate))) {
      // The smallest block that is large enough, or else the largest, which then grows.
      idle.sort((a, b) => a.size - b.size);
      const alike = idle.filter(({ transients: [{ key }] }) => key === transient.key);
      const reused = alike.find(({ size }) => size >= transient.size) ?? alike.at(-1);
      if (reused) idle.splice(idle.indexOf(reused), 1);
      const block = reused ?? { size: 0, transients: [] };
      block.size = Math.max(block.size, transient.size);
      block.transients.push(transient);
      blockOf.set(transient, block);
    }
    for (const transient of transients) if (lastUse.get(transient) === node) idle.push(blockOf.get(transient)!);
  }
  return [...new Set(blockOf.values())];
}
