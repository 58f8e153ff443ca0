import type { Row, Summary } from './harness.js';

const figure = (value: number): string => String(Number(value.toPrecision(3)));

const targetText = (ratio: number, atMost?: number): string =>
  atMost === undefined ? '' : `≤ ${figure(atMost)}${ratio <= atMost ? '' : ', missed'}`;

export const summaryLine = ({ name, ratio, atMost }: Summary): string =>
  `${name}: ${ratio.toFixed(2)} ${targetText(ratio, atMost)}`;

export function tableOf(rows: readonly Row[]): string {
  const lines = rows.map(({ work, milliseconds, against, againstMilliseconds, atMost, size, creation }) => {
    const ratio = milliseconds / againstMilliseconds;
    const startup = [size, creation].map((each) => each?.toFixed(1) ?? '');
    return [
      work,
      figure(milliseconds),
      against,
      figure(againstMilliseconds),
      ratio.toFixed(2),
      targetText(ratio, atMost),
      ...startup,
    ];
  });
  const head = ['Work', 'ms', 'Compared with', 'ms', 'Time ratio', 'Target', 'Size ratio', 'Creation ratio'];
  const widths = head.map((title, k) => Math.max(3, title.length, ...lines.map((cells) => cells[k].length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...lines]
    .map((cells) => `| ${cells.map((cell, k) => cell.padEnd(widths[k])).join(' | ')} |`)
    .join('\n');
}
