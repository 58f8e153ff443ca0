import type { Graph } from 'typekernel';
import { element, table } from '../shell/dom.js';

const REFRESH_MILLISECONDS = 1000;

/** A graph's nodes, what each waits for, and how long each takes. */
export class GraphView {
  readonly element = element('div', { className: 'graph' });
  private refreshed = -Infinity;

  constructor(private readonly graph: Graph) {}

  async refresh(): Promise<void> {
    if (performance.now() - this.refreshed < REFRESH_MILLISECONDS) return;
    const { clock, milliseconds } = await this.graph.time();
    this.refreshed = performance.now();
    const longest = Math.max(...milliseconds, 1e-6);
    const rows = this.graph.nodes.map(({ name, after }, index) => [
      `${index + 1}`,
      name,
      after.map((earlier) => earlier + 1).join(', '),
      element(
        'span',
        { className: 'time', style: `--share: ${(100 * milliseconds[index]) / longest}%` },
        milliseconds[index].toFixed(3),
      ),
    ]);
    this.element.replaceChildren(table(['', 'node', 'after', `${clock === 'gpu' ? 'GPU' : 'wall'} ms`], rows));
  }
}
