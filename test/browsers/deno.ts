// Deno's WebGPU is wgpu, as Firefox's is. It runs on the Vulkan driver that Dawn is given.
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { useSwiftShader } from '../support/backends.js';

export const DENO: string = createRequire(import.meta.url)('deno/install_api.cjs').runInstall();

/** Starts Deno on a module's file. The assertions read the environment, to choose their colours. */
export function spawnDeno(file: string) {
  useSwiftShader();
  const child = spawn(
    DENO,
    [
      'run',
      '--unstable-webgpu',
      '--no-config',
      '--no-remote',
      '--no-npm',
      '--allow-env',
      '--v8-flags=--expose-gc',
      file,
    ],
    {
      env: { ...process.env, DENO_NO_UPDATE_CHECK: '1' },
      stdio: ['pipe', 'pipe', 'inherit'],
    },
  );
  return { process: child, lines: createInterface(child.stdout) };
}
