import { join } from 'pathe';
import { expect, test } from 'vitest';
import { packageDirectory } from '../../compiler/tools/disk.js';
import { PATIENCE, Project } from '../support/project.js';
import { APP, BROKEN_FACTOR, KERNELS, WARNED } from './app.js';

test('tsserver shows our errors in unsaved text, and takes them back', async () => {
  const compilerOptions = { module: 'nodenext', lib: ['es2022'], types: [], plugins: [{ name: 'typekernel/editor' }] };
  const project = new Project({ ...WARNED, ...APP, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  const tsserver = join(packageDirectory, 'node_modules/typescript/lib/tsserver.js');
  // An editor that uses the project's own TypeScript finds plugins beside it. This one is elsewhere.
  const flags = ['--disableAutomaticTypingAcquisition', '--pluginProbeLocations', project.root];
  const server = project.start(process.execPath, [tsserver, ...flags]);

  let sequence = 0;
  async function request(command: string, args: object) {
    const seq = ++sequence;
    server.child.stdin.write(`${JSON.stringify({ seq, type: 'request', command, arguments: args })}\n`);
    const answer = new RegExp(`^\\{.*"request_seq":${seq},.*\\}\\r?\\n`, 'm');
    await expect.poll(() => server.stdout, { ...PATIENCE, interval: 10 }).toMatch(answer);
    return JSON.parse(answer.exec(server.stdout)![0]).body;
  }
  const type = (name: string, fileContent: string) =>
    request('updateOpen', { openFiles: [{ file: project.path(name), fileContent }] });
  const errors = (name: string) => request('semanticDiagnosticsSync', { file: project.path(name) });
  const ours = { source: 'typekernel', category: 'error', text: expect.stringMatching(/^TK1\d+: /) };

  await type('src/scale.kernel.ts', `${KERNELS.replace('987654', 'Math.random()')}const wrong: string = 1;`);
  await expect
    .poll(() => errors('src/scale.kernel.ts'), PATIENCE)
    .toMatchObject([{ code: 2322 }, { ...ours, start: { line: 9, offset: 24 } }]);
  await type('src/scale.kernel.ts', KERNELS);
  expect(await errors('src/scale.kernel.ts')).toEqual([]);

  await type('src/factor.ts', BROKEN_FACTOR);
  expect(await errors('src/factor.ts')).toMatchObject([{ ...ours, start: { line: 2 } }]);
  expect(await errors('src/scale.kernel.ts')).toMatchObject([{ text: expect.stringContaining('In src/factor.ts') }]);
  await type('src/factor.ts', APP['src/factor.ts']);
  expect(await errors('src/factor.ts')).toEqual([]);

  await type('src/smear.ts', WARNED['src/smear.ts']);
  const warning = { ...ours, category: 'warning', text: expect.stringMatching(/^TK3003: /), start: { line: 3 } };
  expect(await errors('src/smear.ts')).toMatchObject([warning]);
  await server.stop();
});
