// Draws the rows that have a target, from what `npm run bench -- --json FILE` wrote: chart.ts FILE OUT_FILE
import { readFileSync, writeFileSync } from 'node:fs';
import type { Row } from './harness.js';

const [LABELS, FULL, STEP, TOP] = [440, 300, 24, 44];

const [input, output] = process.argv.slice(2);
const rows = (JSON.parse(readFileSync(input, 'utf8')).rows as Row[]).filter(({ atMost }) => atMost);
const height = TOP + STEP * rows.length + 8;

const bars = rows.map(({ work, against, milliseconds, againstMilliseconds, atMost = 1 }, index) => {
  const [ratio, y] = [milliseconds / againstMilliseconds, TOP + STEP * index];
  const colour = ratio <= atMost ? '#2f7ed8' : '#d8622f';
  return [
    `<text x="${LABELS - 8}" y="${y + 12}" text-anchor="end">${work} ÷ ${against.split(',')[0]}</text>`,
    `<rect x="${LABELS}" y="${y}" width="${((FULL * ratio) / atMost).toFixed(1)}" height="16" fill="${colour}"/>`,
    `<text x="${LABELS + FULL + 24}" y="${y + 12}">${ratio.toFixed(2)} of ${Number(atMost.toPrecision(3))}</text>`,
  ].join('');
});

writeFileSync(
  output,
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 870 ${height}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="#fff"/>
<text x="${LABELS}" y="24" font-weight="bold">Time ratio, as a part of its target</text>
<text x="${LABELS + FULL}" y="${TOP - 8}" text-anchor="middle">target</text>
${bars.join('\n')}
<path d="M${LABELS + FULL} ${TOP - 4}V${height - 8}" stroke="#222" stroke-dasharray="3 3"/>
</svg>
`,
);
