import type { Plugin } from 'esbuild';
import type { PluginOptions } from './modules.js';
import { plugin } from './plugin.js';

/** The esbuild plugin. It compiles the *.kernel.ts files that the build imports. */
export default function typekernel(options?: PluginOptions): Plugin {
  return plugin.esbuild(options);
}
