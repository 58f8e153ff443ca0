import { beforeAll, describe, expect, test } from 'vitest';
import { lacksOpenGl } from '../native/available.js';
import { findBackend } from '../support/backends.js';
import { lacksChromium } from '../support/browser/chromium.js';
import { compare, isFault, prepare, programNumber, shrink, type Outcome, type Prepared } from './comparison.js';
import type { Kind } from './programs.js';
import { RUNNERS, type RunnerName } from './runners.js';

process.env.TYPEKERNEL_VALIDATE = '1';

/** How many programs of each kind. */
const COUNTS: Partial<Record<Kind, number>> = {
  programs: 30,
  formulas: 2,
  locals: 1,
  javascript: 40,
  narrow: 3,
  digits: 3,
  maps: 3,
  wide: 2,
  images: 2,
};
const { programs = 0, formulas = 0, javascript = 0 } = COUNTS;
const [noWebGpu, noOpenGl] = [!(await findBackend('webgpu')), lacksOpenGl()];
const LACKING = { cpu: false, wgsl: noWebGpu, glsl430: noOpenGl, glsl310es: noOpenGl, webgl2: lacksChromium() };

let batch: Prepared[];
beforeAll(async () => {
  const all = Object.entries(COUNTS).flatMap(([kind, length]) =>
    Array.from({ length }, (_, number) => programNumber(number, kind as Kind)),
  );
  batch = await prepare(all);
});

describe('random kernels give what plain JavaScript gives', () => {
  for (const name of Object.keys(RUNNERS) as RunnerName[]) {
    test.skipIf(name === 'es300' || name === 'fragments' ? noOpenGl : LACKING[RUNNERS[name].target])(name, async () => {
      const session = await RUNNERS[name].open();
      const outcomes: Outcome[] = [];
      for (const prepared of batch) outcomes.push(await compare(name, session, prepared));
      await session.close();
      expect(outcomes.map((outcome, program) => ({ program, ...outcome })).filter(isFault)).toEqual([]);
      const compared = (ignoring: boolean) =>
        outcomes
          .filter((_, k) => Boolean(batch[k].program.ignoresRules) === ignoring)
          .filter(({ status }) => status === 'agreed' || status === 'reported').length;
      // Only some kernels have a coarse variant, narrow buffers or a fragment shader.
      const least = ['coarse', 'subarrays', 'fragments'].includes(name) ? 1 : undefined;
      expect(compared(false)).toBeGreaterThanOrEqual(least ?? programs + formulas);
      if (!least) expect(compared(true)).toBeGreaterThanOrEqual(javascript / 2);
    });
  }
});

test('a planted fault is found, and shrunk to a few lines', async () => {
  const cpu = await RUNNERS.cpu.open();
  const faulty = {
    ...cpu,
    run(...[emitted, trial]: Parameters<typeof cpu.run>) {
      const output = emitted.outputs.get('cpu')!;
      const program = { ...output.program!, code: output.program!.code.replaceAll(' ^ ', ' | ') };
      return cpu.run({ ...emitted, outputs: new Map([['cpu', { ...output, program }]]) }, trial);
    },
  };
  const fault = await compare('cpu', faulty, batch[0]);
  expect(fault).toMatchObject({ status: 'failed', cause: 'wrong results' });
  const { program } = await shrink('cpu', faulty, batch[0].program, fault, 100);
  expect(program.source.split('\n').length).toBeLessThan(16);
  expect(program.source.length).toBeLessThan(batch[0].program.source.length);
  cpu.close();
});
