import { createUnplugin, type UnpluginInstance } from 'unplugin';
import { esbuildHooks } from './esbuild-hooks.js';
import { Modules, type PluginOptions } from './modules.js';
import { rollupHooks } from './rollup-hooks.js';
import { viteHooks } from './vite-hooks.js';
import { webpackHooks } from './webpack-hooks.js';

export const plugin: UnpluginInstance<PluginOptions | undefined, false> = createUnplugin(
  (options = {}, { framework }) => {
    const modules = new Modules(options);
    const name = 'typekernel';
    if (framework === 'vite') return { name, vite: viteHooks(modules) };
    if (framework === 'esbuild') return { name, esbuild: esbuildHooks(modules) };
    if (framework === 'rollup') return { name, rollup: rollupHooks(modules) };
    return { name, ...webpackHooks(modules, options) };
  },
);
