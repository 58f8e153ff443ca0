import { createHash } from 'node:crypto';
import remapping from '@jridgewell/remapping';
import { normalize } from 'pathe';
import type { BuildOptions } from '../../compiler.js';
import { toCommonJs } from '../../front/workspace/transpile.js';
import { KERNEL_FILE } from '../disk.js';
import { kernelLoader } from '../kernel-loader.js';

interface Request {
  readonly config: { readonly rootDir: string };
  readonly configString: string;
  readonly instrument: boolean;
  readonly supportsStaticESM: boolean;
}

interface Transformed {
  readonly code: string;
  readonly map?: string;
}

interface Transformer {
  getCacheKey(text: string, path: string, request: Request): string;
  process(text: string, path: string, request: Request): Transformed;
}

/**
 * Dawn is a native addon behind an ES module, so Node itself loads it, outside the sandbox. It crashes if its GPU object
 * is collected before its devices, as a sandbox's may be, so the process keeps one.
 */
const DAWN = `const outside = require('node:vm').runInThisContext('globalThis');
const dawn = outside.process.getBuiltinModule('node:module').createRequire(__filename)(__filename);
const create = (flags) => (outside[Symbol.for('typekernel.dawn ' + flags)] ??= dawn.create(flags));
module.exports = { ...dawn, create };`;

function createTransformer(options: BuildOptions): Transformer {
  let loadKernels: ReturnType<typeof kernelLoader> | undefined;
  const compiled = new Map<string, Transformed>();

  function compile(path: string, { config }: Request): Transformed {
    const { code, map } = (loadKernels ??= kernelLoader(config.rootDir, options))(path);
    return { code, map: JSON.stringify(map) };
  }

  return {
    // A kernel's code holds its helpers', so only the compiled module tells whether the cached one is still right.
    getCacheKey(text, path, request) {
      if (KERNEL_FILE.test(path)) compiled.set(path, compile(path, request));
      const { configString, instrument, supportsStaticESM } = request;
      const key = [DAWN, text, path, compiled.get(path), configString, instrument, supportsStaticESM];
      return createHash('sha256').update(JSON.stringify(key)).digest('hex').slice(0, 32);
    },

    process(text, path, request) {
      const module: Transformed = KERNEL_FILE.test(path)
        ? (compiled.get(path) ?? compile(path, request))
        : { code: text };
      if (request.supportsStaticESM) return module;
      if (normalize(path).endsWith('/node_modules/webgpu/index.js')) return { code: DAWN };
      const { code, map } = toCommonJs(module.code, path);
      return { code, map: module.map ? remapping([map, module.map], () => null).toString() : map };
    },
  };
}

export default { createTransformer };
