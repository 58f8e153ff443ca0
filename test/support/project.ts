// Throw-away projects on the disk, outside the checkout.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'pathe';
import { globSync } from 'tinyglobby';
import { afterAll } from 'vitest';
import { packageDirectory } from '../../compiler/tools/disk.js';
import manifest from '../../package.json' with { type: 'json' };

const cleanups: (() => unknown)[] = [];
afterAll(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

/** A user's environment: none of the variables by which npm, vitest or our own tests steer things. */
const environment = () => ({
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(VITEST|TYPEKERNEL|npm_|NODE_ENV$|FORCE_COLOR$)/.test(name)),
  ),
  NO_COLOR: '1',
});

export const CLI = join(packageDirectory, 'dist/compiler/tools/cli/main.js');

/** Tests get a path with a space and a letter outside ASCII. */
const ODD_PREFIX = join(tmpdir(), 'typekernel größe ');

export class Project {
  readonly root: string;

  /** `linked` names packages of this checkout, itself included, to link into node_modules. */
  constructor(files: Record<string, string>, linked = ['typekernel'], prefix = ODD_PREFIX) {
    this.root = realpathSync(mkdtempSync(prefix));
    cleanups.push(() => rmSync(this.root, { recursive: true, force: true }));
    this.write({ 'package.json': '{ "type": "module" }', ...files });
    for (const name of linked) {
      this.link(`node_modules/${name}`, join(packageDirectory, name === 'typekernel' ? '' : `node_modules/${name}`));
    }
  }

  path(name: string): string {
    return join(this.root, name);
  }

  write(files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), text);
    }
  }

  link(name: string, target: string): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    symlinkSync(target, this.path(name), 'junction');
  }

  /** Puts the package in node_modules as npm would, but without its dependencies. */
  copyPackage(): void {
    for (const name of [...manifest.files, 'package.json'])
      cpSync(join(packageDirectory, name), this.path(`node_modules/typekernel/${name}`), { recursive: true });
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  readAll(directory: string): Record<string, string> {
    const names = globSync('**', { cwd: this.path(directory), dot: true }).sort();
    return Object.fromEntries(names.map((name) => [name, this.read(join(directory, name))]));
  }

  /** Starts a program, which is ended with the test file if it is still running then. */
  start(command: string, args: string[], env: Record<string, string | undefined> = {}) {
    const child = spawn(command, args, { cwd: this.root, env: { ...environment(), ...env } });
    const closed = once(child, 'close');
    const stop = () => (child.kill(), closed);
    cleanups.push(stop);
    const running = { child, closed, stop, stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (running.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (running.stderr += text));
    return running;
  }

  async run(command: string, args: string[], env?: Record<string, string | undefined>) {
    const running = this.start(command, args, env);
    const [status] = await running.closed;
    return { status: status as number | null, stdout: running.stdout, stderr: running.stderr };
  }

  /** What a program prints. It must succeed. */
  async output(command: string, args: string[], env?: Record<string, string | undefined>): Promise<string> {
    const { status, stdout, stderr } = await this.run(command, args, env);
    if (status !== 0) throw new Error(`${command} ${args.join(' ')} ended with ${status}:\n${stdout}${stderr}`);
    return stdout.trim();
  }

  node(...args: string[]): Promise<string> {
    return this.output(process.execPath, args);
  }

  typekernel(...args: string[]) {
    return this.run(process.execPath, [CLI, ...args]);
  }
}

/** For `expect.poll`, on a machine that may be busy. */
export const PATIENCE = { timeout: 40_000, interval: 100 };
