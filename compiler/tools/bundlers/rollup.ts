import type { Plugin } from 'rollup';
import type { PluginOptions } from './modules.js';
import { plugin } from './plugin.js';

/** The Rollup plugin. It compiles the *.kernel.ts files that the build imports. */
export default function typekernel(options?: PluginOptions): Plugin {
  return plugin.rollup(options);
}
