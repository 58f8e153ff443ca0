import { expect, test } from 'vitest';
import { interfaceOf } from '../../compiler/analysis/interface.js';
import { checkUniformity } from '../../compiler/analysis/uniformity.js';
import { flattenJumps } from '../../compiler/passes/lower/jumps.js';
import { dump } from '../../compiler/ir/dump.js';
import { wgsl } from '../../compiler/targets/wgsl/index.js';
import { diagnosticsOf } from '../support/compile.js';
import { errorsIn } from './dawn.js';
import { randomFlow } from './random-flow.js';

const HEAD = `import { globalId, kernel, localIndex, shared, subgroupAdd, subgroupShuffleUp, workgroupBarrier, workgroupId,
  workgroupUniformLoad, type Atomic, type i32 } from 'typekernel';\n`;
const kernelOf = (body: string, k: number) =>
  `export const k${k} = kernel({ workgroupSize: 8 }, (n: i32, input: readonly i32[], out: i32[], count: Atomic<i32>[]) => { const tile = shared<i32>(8); ${body} });`;

const BODIES: [code: string | undefined, body: string][] = [
  ['TK2001', 'if (globalId.x >= n) return; workgroupBarrier();'],
  ['TK2001', 'for (let k = 0; k < localIndex; k++) workgroupBarrier();'],
  ['TK2001', 'for (let k = 0; k < n; k++) { workgroupBarrier(); if (localIndex === k) break; }'],
  ['TK2001', 'let late = 0; for (let k = 0; k < n; k++) { if (late > 0) workgroupBarrier(); late = localIndex; }'],
  ['TK2001', 'out[1] = 1; if (out[0] > 0) workgroupBarrier();'],
  ['TK2001', 'if (tile[0] > 0) workgroupBarrier();'],
  ['TK2001', 'if (count[0].add(1) > 0) workgroupBarrier();'],
  ['TK2001', 'let some = false; if (localIndex > 3) some = true; if (some) workgroupBarrier();'],
  ['TK2001', 'out[0] = localIndex > 3 && workgroupUniformLoad(tile, 0) > 0 ? 1 : 0;'],
  ['TK2002', 'if (localIndex > 0) out[0] = subgroupAdd(n);'],
  ['TK2003', 'out[0] = workgroupUniformLoad(tile, localIndex);'],
  ['TK2003', 'out[0] = subgroupShuffleUp(n, localIndex);'],
  [undefined, 'if (workgroupId.x >= input[n]) return; workgroupBarrier();'],
  [undefined, 'if (localIndex > 3) tile[0] = 1; workgroupBarrier();'],
  [undefined, 'for (let k = 0; k < 8; k++) { if (k === localIndex) break; tile[k] = 1; } workgroupBarrier();'],
  [undefined, 'let turns = localIndex; turns = workgroupUniformLoad(tile, n); while (turns-- > 0) workgroupBarrier();'],
  [
    undefined,
    'outer: for (let i = 0; i < n; i++) for (let k = 0; k < n; k++) { workgroupBarrier(); if (input[k] > i) continue outer; }',
  ],
  [
    undefined,
    'const work = () => { workgroupBarrier(); if (localIndex > 3) return; tile[0] = 1; }; for (let k = 0; k < n; k++) work();',
  ],
];

test('only what threads may not reach together is an error', async () => {
  const reports = await diagnosticsOf(HEAD + BODIES.map(([, body], k) => kernelOf(body, k)).join('\n'));
  const found = BODIES.map(([, body], k) => [reports.find(({ line }) => line === k + 3)?.code, body]);
  expect(found).toEqual(BODIES);
});

test('the notes lead from the barrier to the cause', async () => {
  const body = `
    const mine = localIndex * 2;
    const limit = mine + n;
    if (limit > 9) return;
    workgroupBarrier();`;
  const [report, ...others] = await diagnosticsOf(HEAD + kernelOf(body, 0));
  expect(others).toEqual([]);
  expect(report).toMatchObject({ code: 'TK2001', line: 7 });
  expect(report.notes).toMatchObject([
    { line: 6, message: expect.stringContaining('leave here') },
    { line: 5, message: expect.stringContaining('`limit`') },
    { line: 4, message: expect.stringContaining('`mine`') },
    { line: 4, message: expect.stringContaining('`localIndex`') },
  ]);
});

// `FLOWS=20000` in the environment tries more.
const FLOWS = Number(process.env.FLOWS ?? 600);

test('Dawn accepts whatever control flow we accept', { timeout: 600_000 }, async () => {
  let accepted = 0;
  for (let seed = 0; seed < FLOWS; seed++) {
    const kernel = randomFlow(seed);
    if (checkUniformity(flattenJumps(kernel)).length > 0) continue;
    accepted++;
    for (const optimize of [false, true]) {
      const [{ text }] = wgsl.emit(kernel, interfaceOf(kernel), { optimize, checkable: false }).files;
      const errors = await errorsIn(text);
      if (errors.length > 0) expect.fail(`Seed ${seed}: ${errors.join('\n')}\n${dump(kernel)}\n${text}`);
    }
  }
  expect(accepted).toBeGreaterThan(FLOWS / 10);
});
