import { createUnplugin, type UnpluginInstance } from 'unplugin';
import type { BuildOptions } from '../../compiler.js';
import { KERNEL_FILE } from '../disk.js';
import type { ModuleBuilder } from '../module-builder.js';

export const plugin: UnpluginInstance<BuildOptions | undefined, false> = createUnplugin((options = {}) => {
  let builder: ModuleBuilder | undefined;
  return {
    name: 'typekernel',
    enforce: 'pre',
    transform: {
      filter: { id: KERNEL_FILE },
      async handler(code, id) {
        const { ModuleBuilder, CompileError, reportOf, typeScriptModule } = await import('../module-builder.js');
        builder ??= new ModuleBuilder(process.cwd(), options);
        const file = await builder.compile(id, code);
        for (const dependency of file.dependencies) this.addWatchFile(dependency);
        if (file.diagnostics.length > 0) throw new CompileError(file.diagnostics.map(reportOf));
        return typeScriptModule(file);
      },
    },
  };
});
