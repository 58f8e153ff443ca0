// Module hooks for kernel files. They never wait, so they serve both `register` and `registerHooks`.
import type { LoadHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { BuildOptions } from '../../compiler.js';
import { KERNEL_FILE } from '../disk.js';
import { withInlineMap } from '../inline-map.js';
import { kernelLoader } from '../kernel-loader.js';

let loadKernels: ReturnType<typeof kernelLoader>;

export function initialize(options: BuildOptions = {}): void {
  const warningsAsErrors = process.env.TYPEKERNEL_WARNINGS_AS_ERRORS === '1';
  loadKernels = kernelLoader(process.cwd(), { warningsAsErrors, ...options });
}

export function sourceOf(path: string): string {
  const { code, map } = loadKernels(path);
  return withInlineMap(code, JSON.stringify(map));
}

export const load: LoadHook = (url, context, next) => {
  if (!url.startsWith('file:') || !KERNEL_FILE.test(new URL(url).pathname)) return next(url, context);
  return { format: 'module', source: sourceOf(fileURLToPath(url)), shortCircuit: true };
};
