import type { WebpackPluginInstance } from 'webpack';
import type { BuildOptions } from '../../compiler.js';
import { plugin } from './plugin.js';

/** The webpack plugin. It compiles the *.kernel.ts files that the build imports. */
export default function typekernel(options?: BuildOptions): WebpackPluginInstance {
  return plugin.webpack(options);
}
