// Module hooks for the repository's scripts, which share the tests' compiled kernel files.
import type { LoadHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { KERNEL_FILE } from '../compiler/tools/disk.js';
import { withInlineMap } from '../compiler/tools/inline-map.js';
import { reporter } from '../compiler/tools/kernel-loader.js';
import { CachedModules } from './kernel-cache.js';

const [modules, reported] = [new CachedModules(), reporter()];

export const load: LoadHook = async (url, context, next) => {
  if (!KERNEL_FILE.test(url)) return next(url, context);
  const { code, map } = reported((await modules.compile(fileURLToPath(url)))('js'));
  return { format: 'module', source: withInlineMap(code, JSON.stringify(map)), shortCircuit: true };
};
