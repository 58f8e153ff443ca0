// Compiles kernel files ahead of the tests that import them: fill-kernel-cache.ts GLOB...
import { globSync } from 'tinyglobby';
import { CachedModules } from './kernel-cache.js';

const modules = new CachedModules();
for (const path of globSync(process.argv.slice(2), { absolute: true })) await modules.compile(path);
