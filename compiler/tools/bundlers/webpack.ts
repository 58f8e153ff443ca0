import type { WebpackPluginInstance } from 'webpack';
import type { PluginOptions } from './modules.js';
import { plugin } from './plugin.js';

/** The webpack plugin. It compiles the *.kernel.ts files that the build imports. */
export default function typekernel(options?: PluginOptions): WebpackPluginInstance {
  return plugin.webpack(options);
}
