import { createDevice, f32, type CheckError, type LogLine } from 'typekernel';
import { describe, expect, test } from 'vitest';
import { compileSource } from '../support/compile.js';
import * as k from './faults.kernel.js';
import { at, FILE } from './marks.js';

const BODIES = [{ pos: [1, 0.1, -3], mass: 2.5 }];

describe.each([false, true])('with check: %s', (check) => {
  async function linesOf(threads: number, limit: number, each?: () => void) {
    const lines: LogLine[] = [];
    using device = await createDevice({ backend: 'cpu', check, log: (line) => (lines.push(line), each?.()) });
    device.run(k.chatty, { threads }, device.buffer(k.Body, BODIES), limit);
    return lines;
  }

  test('console.log and a failed console.assert give their line, thread and values', async () => {
    expect(await linesOf(2, 1)).toMatchObject([
      { level: 'log', source: at('log'), thread: [0, 0, 0], text: 'body 0 { pos: [1, 0.1, -3], mass: 2.5 } false' },
      { level: 'log', source: at('log'), thread: [1, 0, 0], text: 'body 1 { pos: [1, 0.1, -3], mass: 2.5 } true' },
      { level: 'assert', source: at('assert'), thread: [1, 0, 0], text: 'past 1' },
    ]);
  });

  test('a run logs a thousand lines, and counts the rest', async () => {
    const lines = await linesOf(1234, 9999);
    expect(lines).toHaveLength(1001);
    expect(lines.at(-1)).toMatchObject({ level: 'dropped', text: '234 more lines were dropped' });
  });

  test("a stack trace lands on the kernel's own line", async () => {
    const stacks: string[] = [];
    await linesOf(1, 0, () => stacks.push(new Error().stack!));
    expect(stacks[0]).toContain(`${FILE}:${at('log').line}:`);
    expect(stacks[1]).toContain(`${FILE}:${at('assert').line}:`);
  });
});

test("a fault's cause has the kernel's line on its stack", async () => {
  using device = await createDevice({ check: true });
  const out = device.buffer(f32, 1);
  device.run(k.neighbour, { threads: 1 }, device.buffer(f32, 1), out);
  const { cause } = (await out.read().catch((error) => error)) as CheckError;
  expect((cause as Error).stack).toContain(`${FILE}:${at('left').line}:`);
});

test('a kernel that logs nothing has no code for it', async () => {
  const { files } = await compileSource(
    `import { kernel, type u32 } from 'typekernel';
    export const quiet = kernel((out: u32[]) => { out[0] = 1; });
    export const loud = kernel((out: u32[]) => { console.log(out[0]); });`,
    { targets: ['cpu'] },
  );
  expect(files['loud.cpu.js']).toContain('run.log(');
  expect(files['quiet.cpu.js']).not.toContain('log');
});
