import type { Plugin } from 'vite';
import type { BuildOptions } from '../../compiler.js';
import { plugin } from './plugin.js';

/** The Vite and vitest plugin. It compiles the *.kernel.ts files that the build imports. */
export default function typekernel(options?: BuildOptions): Plugin {
  return plugin.vite(options);
}
