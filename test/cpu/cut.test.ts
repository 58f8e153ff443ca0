// Random control flow with barriers anywhere. The threads share nothing, so each must give what it does alone.
import fc from 'fast-check';
import { createDevice, i32 } from 'typekernel';
import { expect, test } from 'vitest';
import { seededWords } from '../../runtime/cpu/check/order.js';
import { cutAtBarriers } from '../../compiler/passes/lower/cut/index.js';
import { loadKernels, lowerKernels } from '../support/compile.js';

const [SIZE, GROUPS] = [4, 3];
const PROGRAMS = Number(process.env.CUT_PROGRAMS ?? 60);

/** The body of a function of `n`, `l` and `g` that sets `h`. It is both TypeScript and JavaScript. */
function randomBody(seed: number): string {
  const next = seededWords(seed);
  const pick = <T>(items: readonly T[]): T => items[next() % items.length];
  // Mostly values that the schedule can know, or threads would do all the steering.
  const leaves = pick([['n'], ['n', 'n', 'n', 'g'], ['n', 'n', 'g', 'l', 'h']]);
  let names = 0;

  const block = (depth: number, values: string[], variables: string[], jumps: string[]): string => {
    [values, variables] = [[...values], [...variables]];
    const value = () => `((${pick(values)} + ${pick(values)} * ${next() % 5}) & 7)`;
    const test = () => `${value()} < ${1 + (next() % 6)}`;
    const inner = (more: string[] = [], counter: string[] = []) =>
      `{\n${block(depth - 1, [...values, ...counter], variables, [...jumps, ...more])}\n}`;
    const declare = (keyword: string) => {
      const text = `${keyword} v${++names} = ${value()};`;
      values.push(`v${names}`);
      if (keyword === 'let') variables.push(`v${names}`);
      return text;
    };
    const mix = () => `h = (Math.imul(h, 31) + ${value()} + trail[h & 1]) | 0;`;
    const simple = [
      mix,
      mix,
      () => `trail[${value()} & 1] = h & 255;`,
      () => 'workgroupBarrier();',
      () => 'workgroupBarrier();',
      () => declare('const'),
      () => declare('let'),
      () => `${pick(variables)} = ${value()};`,
      () => `if (${test()}) { ${pick(['', mix()])} ${pick(jumps)} }`,
    ];
    const compound = [
      () => `if (${test()}) ${inner()}`,
      () => `if (${test()}) ${inner()} else ${inner()}`,
      (id = ++names) => `b${id}: ${inner([`break b${id};`])}`,
      (id = ++names) =>
        `b${id}: for (let k${id} = 0; k${id} < (${value()} & 3); k${id}++) ${inner([`break b${id};`, `continue b${id};`], [`k${id}`])}`,
      (id = ++names) =>
        `let k${id} = 0; b${id}: do ${inner([`break b${id};`, `continue b${id};`], [`k${id}`])} while (++k${id} < (${value()} & 3));`,
    ];
    return Array.from({ length: 2 + (next() % 4) }, () => pick(depth > 0 && next() % 2 ? compound : simple)()).join(
      '\n',
    );
  };
  const body = block(3, [...leaves, 'u'], ['u'], ['{ out[at] = h; return; }']);
  return `let h = l + 1, u = n;\nconst trail = [l, g];\n${body}\nout[at] = (h + u) | 0;`;
}

test('a kernel means the same however it is cut', async () => {
  const bodies = fc.sample(fc.integer(), { seed: 2, numRuns: PROGRAMS }).map(randomBody);
  const kernels = await loadKernels(
    `import { globalId, kernel, localIndex, workgroupBarrier, workgroupId, type i32 } from 'typekernel';\n` +
      bodies
        .map(
          (body, index) =>
            `export const k${index} = kernel({ workgroupSize: ${SIZE}, targets: ['cpu'] }, (n: i32, out: i32[]) => {
              const l = localIndex, g = workgroupId.x, at = globalId.x;\n${body}\n});`,
        )
        .join('\n'),
    { targets: ['cpu'] },
  );
  using fast = await createDevice({ backend: 'cpu' });
  for (const [index, body] of bodies.entries()) {
    const plain = new Function('n', 'l', 'g', 'at', 'out', 'workgroupBarrier', body);
    for (const n of [0, 1, 2, 5]) {
      const right = new Int32Array(SIZE * GROUPS);
      right.forEach((_, at) => plain(n, at % SIZE, Math.floor(at / SIZE), at, right, () => {}));
      // A divergent barrier rejects the reads, so this looks at the memory itself.
      using checked = await createDevice({ check: { seed: n } });
      for (const device of [fast, checked]) {
        const out = device.buffer(i32, right.length);
        (device as any).run(kernels[`k${index}`], { workgroups: GROUPS }, n, out);
        expect(new Int32Array(out.raw as ArrayBuffer), `n = ${n}\n${body}`).toEqual(right);
      }
    }
  }
});

test('the schedule steers what it can know, and threads keep only what they cannot work out again', async () => {
  const { tiled } = await lowerKernels(`
    import { globalId, kernel, localIndex, shared, workgroupBarrier, type f32 } from 'typekernel';
    export const tiled = kernel({ workgroupSize: 8 }, (data: readonly f32[], out: f32[]) => {
      const tile = shared<f32>(8);
      const i = globalId.x;
      let sum = 0.0;
      for (let start = 0; start < data.length; start += 8) {
        tile[localIndex] = data[start + localIndex];
        workgroupBarrier();
        for (let k = 0; k < 8; k++) sum += tile[k] * i;
        workgroupBarrier();
      }
      out[i] = sum;
    });`);
  const cut = cutAtBarriers(tiled, (leaf) => leaf.kind === 'length');
  const names = (variables: readonly { name: string }[]) => variables.map(({ name }) => name).join();
  expect(cut.waiting).toBeUndefined();
  expect([...cut.phases.values()].map(({ common, restores, saves }) => [common, restores, saves].map(names))).toEqual([
    ['', '', 'sum'],
    ['start', '', ''],
    ['', 'sum', 'sum'],
    ['', 'sum', ''],
  ]);
});
