// Installs the npm packages unless they are there already. Plain JavaScript, since it runs before any of them.
// An argument names another folder with a package.json.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

const root = process.argv[2] ? pathToFileURL(`${process.argv[2]}/`) : new URL('../', import.meta.url);
const packagesIn = (lock) => JSON.parse(readFileSync(new URL(lock, root), 'utf8')).packages;

// npm's record of what it has installed.
const RECORD = 'node_modules/.package-lock.json';
const installed = existsSync(new URL(RECORD, root)) ? packagesIn(RECORD) : {};
const isMissing = ([path, { version, optional }]) => path !== '' && !optional && installed[path]?.version !== version;

if (Object.entries(packagesIn('package-lock.json')).some(isMissing)) {
  // No dependency needs its install script, and this package's own would build dist/ for nothing.
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error';
  console.log(command);
  process.exit(spawnSync(command, { cwd: root, shell: true, stdio: 'inherit' }).status ?? 1);
}
