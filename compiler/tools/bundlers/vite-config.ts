// What the Vite plugin adds to the user's config.
import type { Plugin, PluginOption } from 'vite';

const isOurs = (plugin: PluginOption): boolean =>
  Array.isArray(plugin) ? plugin.some(isOurs) : !!plugin && 'name' in plugin && plugin.name === 'typekernel';

/** `another` makes a plugin with the same options. */
export function configHooks(another: () => Plugin): Pick<Plugin, 'config' | 'resolveId'> {
  const inlineWorkers = new Set<unknown>();
  const resolveId: Plugin['resolveId'] = {
    filter: { id: /\?(?=.*\binline\b).*\b(shared)?worker\b/ },
    async handler(specifier, importer) {
      inlineWorkers.add((await this.resolve(specifier.replace(/\?.*/, ''), importer))?.id);
    },
  };

  /** An inline worker runs from a blob, and so can fetch no chunks. */
  function keepInlineWhole(): Plugin {
    let isInline = false;
    return {
      name: 'typekernel:inline-workers',
      enforce: 'pre',
      resolveId,
      options: ({ input }) => void (isInline = inlineWorkers.has(input)),
      outputOptions(output) {
        const oneFile = this.meta.rolldownVersion ? { codeSplitting: false } : { inlineDynamicImports: true };
        return isInline ? { ...output, ...oneFile } : undefined;
      },
    };
  }

  return {
    resolveId,
    config({ worker: { plugins, format } = {}, optimizeDeps }) {
      const hasOurs = (): boolean => isOurs(typeof plugins === 'function' ? plugins() : plugins);
      const isPrebundled = optimizeDeps?.include?.some((name) => /^typekernel(\/|$)/.test(name));
      return {
        // A build bundles each worker by itself, with none of the page's plugins. Its default format can neither load a
        // backend on demand nor await a device at the top level.
        worker: { format: format ?? 'es', plugins: () => [hasOurs() ? [] : another(), keepInlineWhole()] },
        // Vite's scan sees neither a compiled kernel's imports nor a worker's, and reloads the page when it meets them.
        optimizeDeps: { exclude: isPrebundled ? [] : ['typekernel'] },
      };
    },
  };
}
