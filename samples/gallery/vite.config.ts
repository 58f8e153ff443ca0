import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vite';
// In a project of your own, these two are 'typekernel/compiler' and 'typekernel/vite', and no alias is needed.
import { compile, formatReport } from '../../compiler/index.js';
import typekernel from '../../compiler/tools/bundlers/vite.js';
import { languageSourcesModule } from '../../scripts/language-sources.js';
import { browserAliases } from '../../scripts/source-aliases.js';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Importing `x.kernel.ts?shaders` gives what `typekernel build` makes of each kernel, for the pages to show. */
const shaders: Plugin = {
  name: 'shaders',
  load: {
    filter: { id: /\?shaders$/ },
    async handler(id) {
      const { errors, kernels } = await compile({
        root: here('..'),
        inputs: [id.replace(/\?shaders$/, '')],
        targets: ['wgsl', 'glsl430', 'glsl310es', 'webgl2'],
      });
      if (errors.length > 0) this.error(errors.map(formatReport).join('\n\n'));
      return `export default ${JSON.stringify(kernels)};`;
    },
  },
};

/** Stands for a module that only the built package has. */
const languageSources: Plugin = {
  name: 'language-sources',
  resolveId: (id) => (id === './language-sources.js' ? '\0language-sources' : undefined),
  load: (id) => (id === '\0language-sources' ? languageSourcesModule() : undefined),
};

/** All that tsc needs to know typekernel's types, for the playground. */
const runtimeSources: Plugin = {
  name: 'runtime-sources',
  resolveId: (id) => (id === 'virtual:typekernel-sources' ? '\0runtime-sources' : undefined),
  load: (id) => (id === '\0runtime-sources' ? languageSourcesModule(['runtime/index.ts']) : undefined),
};

export default defineConfig({
  root: here('.'),
  base: './',
  plugins: [typekernel(), shaders, languageSources, runtimeSources],
  resolve: { alias: browserAliases },
  worker: { format: 'es', plugins: () => [typekernel(), languageSources, runtimeSources] },
  // A dependency that Vite finds only when a worker starts would make it reload the page.
  optimizeDeps: { entries: ['**/*.html', 'playground/*.worker.ts'] },
  build: {
    outDir: here('../../out/gallery'),
    emptyOutDir: true,
    rolldownOptions: { input: [here('index.html'), here('playground/index.html'), here('check/index.html')] },
  },
});
