// Compiles kernel files ahead of the tests that import them: fill-kernel-cache.ts PATH...
import { CachedModules } from './kernel-cache.js';

const modules = new CachedModules();
for (const path of process.argv.slice(2)) await modules.compile(path);
