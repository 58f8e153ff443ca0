import type { Plugin } from 'rollup';
import type { BuildOptions } from '../../compiler.js';
import { plugin } from './plugin.js';

/** The Rollup plugin. It compiles the *.kernel.ts files that the build imports. */
export default function typekernel(options?: BuildOptions): Plugin {
  return plugin.rollup(options);
}
