// `typekernel/register` in each runtime.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import { NODE_VERSIONS, nodeOf, TOOLS } from '../../scripts/toolchains.js';
import { DENO } from '../browsers/deno.js';
import { APP, BROKEN_FACTOR, MAIN, PRINTS } from '../package/app.js';
import { installed } from './installed.js';

const BUN = createRequire(`${TOOLS}/`).resolve(
  `@oven/bun-${process.platform}-${process.arch.replace('arm64', 'aarch64')}/bin/bun`,
);
const REGISTER = 'typekernel/register';
const OFFLINE = { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };

const project = installed({
  ...APP,
  'package.json': '{ "type": "module", "dependencies": { "typekernel": "*" } }',
  'src/main.ts': `${MAIN}
    import { sort } from 'typekernel/primitives';
    import legacy from './legacy.cjs';
    enum Colour { Red = 7 }
    const keys = device.buffer(f32, [3, 1, 2]);
    sort(device, keys);
    console.log(Colour.Red, legacy, (await keys.read()).join());`,
  'src/legacy.cjs': `module.exports = require('./eight.cjs');`,
  'src/eight.cjs': 'module.exports = 8;',
  'broken/factor.ts': BROKEN_FACTOR,
  'broken/helper.ts': APP['src/helper.ts'],
  'broken/scale.kernel.ts': APP['src/scale.kernel.ts'],
  'broken/main.ts': MAIN,
});

const RUNTIMES: [name: string, command: string, flags: string[]][] = [
  ...NODE_VERSIONS.map((version): (typeof RUNTIMES)[0] => [`Node ${version}`, nodeOf(version), ['--import', REGISTER]]),
  ['Bun', BUN, ['--no-install', '--preload', REGISTER]],
  ['Deno', DENO, ['run', '-A', '--import', `npm:${REGISTER}`]],
];

for (const [name, command, flags] of RUNTIMES) {
  describe.skipIf(!existsSync(command))(name, () => {
    const run = (file: string) => project.run(command, [...flags, file], OFFLINE);

    test('runs an app, with no warning', async () => {
      expect(await run('src/main.ts')).toEqual({ status: 0, stdout: `${PRINTS}\n7 8 1,2,3\n`, stderr: '' });
    });

    test('shows a mistake in a kernel, and fails', async () => {
      const { status, stderr } = await run('broken/main.ts');
      expect([status, stderr]).toEqual([1, expect.stringMatching(/broken\/factor\.ts:2:\d+: error TK1\d+[^]*fix: /)]);
    });
  });
}
