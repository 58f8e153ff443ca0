import type { Plugin } from 'esbuild';
import type { BuildOptions } from '../../compiler.js';
import { plugin } from './plugin.js';

/** The esbuild plugin. It compiles the *.kernel.ts files that the build imports. */
export default function typekernel(options?: BuildOptions): Plugin {
  return plugin.esbuild(options);
}
