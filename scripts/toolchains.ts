// The large tools that only `npm run test:toolchains` needs. They live in test/toolchains/.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { join } from 'pathe';

export const TOOLS = fileURLToPath(new URL('../test/toolchains', import.meta.url));

/** Besides the Node that runs the tests. They come from conda-forge. */
export const NODE_VERSIONS = [22, 24];

const prefixOf = (version: number): string => join(TOOLS, `node_modules/.cache/node-${version}`);
export const nodeOf = (version: number): string => join(prefixOf(version), 'bin/node');

/** Installs what is missing. Without micromamba, the tests of the other Nodes are skipped. */
export function installToolchains(): void {
  const npm = spawnSync(process.execPath, [join(TOOLS, '../../scripts/install.js'), TOOLS], { stdio: 'inherit' });
  if (npm.status !== 0) throw new Error('The packages of test/toolchains could not be installed');
  for (const version of NODE_VERSIONS.filter((each) => !existsSync(nodeOf(each)))) {
    const args = [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      prefixOf(version),
      '-c',
      'conda-forge',
      `nodejs=${version}`,
    ];
    const { error, status } = spawnSync('micromamba', args, { stdio: 'inherit' });
    if (error) console.warn(`The tests on Node ${version} need micromamba, which installs it.`);
    else if (status !== 0) throw new Error(`Node ${version} could not be installed`);
  }
}
