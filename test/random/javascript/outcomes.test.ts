import { expect, test } from 'vitest';
import { code } from '../code.js';
import { compare, prepare, programNumber } from '../comparison.js';
import { RUNNERS } from '../runners.js';

/** JavaScript runs `body`, and the compiler is given `compiled`. */
async function outcomeOf(body: string, compiled = body) {
  const generated = programNumber(0, 'javascript');
  const head = generated.source.match(/^(import|export| *const i =| *if \(\(\(active).*\n/gm)!.join('');
  const [right, built] = await prepare(
    [body, compiled].map((text) => {
      const source = `${head}${text}\n});`;
      return { ...generated, source, tree: code`${source}` };
    }),
  );
  const session = await RUNNERS.cpu.open();
  const outcome = await compare('cpu', session, 'trial' in right ? { ...built, trial: right.trial } : right);
  session.close();
  return { ...outcome, threads: right.threads };
}

test('a float may differ by its rounding, but not by a millionth', async () => {
  const body = 'outFloats[i * 4] = floats[i * 3] * 0.1;';
  expect(await outcomeOf(body)).toMatchObject({ status: 'agreed', threads: { compared: 24 } });
  expect(await outcomeOf(body, body.replace('0.1', '0.1000001'))).toMatchObject({ cause: 'wrong results' });
});

test('a report of the checked CPU excuses only its own thread', async () => {
  const body = 'if (i === 3) outInts[1000] = 1; outInts[i * 4] = i;';
  expect(await outcomeOf(body)).toMatchObject({ status: 'reported', threads: { compared: 23, reported: 1 } });
  expect(await outcomeOf(body, body.replace('= i;', '= i === 5 ? 0 : i;'))).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('is 0, not 5, for i = 5'),
  });
});

test('a compile error at a line is a refusal', async () => {
  expect(await outcomeOf('outFloats[i] = Math.random();')).toMatchObject({ status: 'refused' });
});
