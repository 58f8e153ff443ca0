// The eslint rule for which files may import which. It resolves paths, so it holds at any depth of folder.
import { dirname, relative, resolve } from 'pathe';

/** The folders and files of compiler/, from the bottom up. Each imports only from its own line and those before it. */
const LAYERS = [
  ['ir'],
  ['diagnostics'],
  ['builtins'],
  ['memory'],
  ['analysis'],
  ['passes'],
  ['targets'],
  ['front'],
  ['kernel-file', 'pipeline', 'compiler'],
  ['output'],
  ['build'],
  ['tools', 'compile', 'index', 'browser', 'language-sources'],
];
/** The source of the package's exports, for a Vite config, which is loaded before its own aliases apply. */
const PUBLIC = ['compiler/index', 'compiler/tools/bundlers/vite'];

const layerOf = (path) => LAYERS.findIndex((names) => names.includes(path.split('/')[1]));

/** Why the file may not have that import, if so. Paths are from the repository's root, and have no extension. */
function objection(from, to) {
  const [source, target] = [from, to].map((path) => path.split('/')[0]);
  if (to === 'ts-morph' && source !== 'samples' && !from.startsWith('compiler/front/'))
    return 'Only compiler/front/ reads TypeScript.';
  if (source === 'runtime' && /^(typekernel\/)?compiler\b/.test(to)) return 'The runtime never imports the compiler.';
  if (
    source === 'samples' &&
    /^(compiler|runtime)\//.test(to) &&
    !(from.endsWith('/vite.config') && PUBLIC.includes(to))
  )
    return 'Samples use only the public API.';
  if (source !== 'compiler' || target !== 'compiler') return undefined;
  const unplaced = [from, to].find((path) => layerOf(path) < 0);
  if (unplaced) return `Give ${unplaced} its place in the layers of scripts/lint-imports.js.`;
  return layerOf(to) > layerOf(from) ? `${to} lies in a layer above this file.` : undefined;
}

export const imports = {
  create(context) {
    const inRepository = (path) => relative(context.cwd, path).replace(/\.c?[jt]s$/, '');
    const check = ({ source }) => {
      const name = source?.value;
      if (typeof name !== 'string') return;
      const to = name.startsWith('.') ? inRepository(resolve(dirname(context.filename), name)) : name;
      const message = objection(inRepository(context.filename), to);
      if (message) context.report({ node: source, message });
    };
    return { 'ImportDeclaration, ImportExpression, TSImportType, ExportAllDeclaration, ExportNamedDeclaration': check };
  },
};
