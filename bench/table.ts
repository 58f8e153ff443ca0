import type { Row } from './harness.js';

const figure = (value: number): string => String(Number(value.toPrecision(3)));

export function tableOf(rows: readonly Row[]): string {
  const lines = rows.map(({ work, milliseconds, against, againstMilliseconds, atMost }) => {
    const ratio = milliseconds / againstMilliseconds;
    const target = atMost === undefined ? '' : `≤ ${figure(atMost)}${ratio <= atMost ? '' : ', missed'}`;
    return [work, figure(milliseconds), against, figure(againstMilliseconds), ratio.toFixed(2), target];
  });
  const head = ['Work', 'ms', 'Compared with', 'ms', 'Time ratio', 'Target'];
  const widths = head.map((title, k) => Math.max(3, title.length, ...lines.map((cells) => cells[k].length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...lines]
    .map((cells) => `| ${cells.map((cell, k) => cell.padEnd(widths[k])).join(' | ')} |`)
    .join('\n');
}
