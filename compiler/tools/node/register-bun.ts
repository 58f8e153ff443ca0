// `bun --preload typekernel/register app.ts`. Bun strips types and follows tsconfig's paths by itself.
import { KERNEL_FILE } from '../disk.js';
import { initialize, sourceOf } from './kernel-hooks.js';

interface PluginBuilder {
  onLoad(files: { filter: RegExp }, load: (file: { path: string }) => { contents: string; loader: 'js' }): void;
}
declare const Bun: { plugin(plugin: { name: string; setup(build: PluginBuilder): void }): void };

initialize();
Bun.plugin({
  name: 'typekernel',
  setup: (build) => build.onLoad({ filter: KERNEL_FILE }, ({ path }) => ({ contents: sourceOf(path), loader: 'js' })),
});
