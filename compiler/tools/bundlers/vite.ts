import type { Plugin } from 'vite';
import type { PluginOptions } from './modules.js';
import { plugin } from './plugin.js';
import { configHooks } from './vite-config.js';

/** The Vite and vitest plugin. It compiles the *.kernel.ts files that the build imports. */
export default function typekernel(options?: PluginOptions): Plugin {
  return { ...plugin.vite(options), ...configHooks(() => plugin.vite(options)) };
}
