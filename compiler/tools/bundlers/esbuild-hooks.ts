import type { Plugin } from 'esbuild';
import { onceEach } from '../../diagnostics/report.js';
import { withInlineMap } from '../inline-map.js';
import { Bundling } from './bundling.js';
import { esbuildMessage } from './errors.js';
import { CANDIDATES, type Modules } from './modules.js';
import { esbuildGraph } from './plan/esbuild.js';
import { PACK_QUERY } from './stand-ins.js';

export function esbuildHooks(modules: Modules): Pick<Plugin, 'setup'> {
  return {
    setup(build) {
      modules.root = build.initialOptions.absWorkingDir ?? modules.root;
      let isNew = onceEach();
      let bundling: Bundling;
      build.onStart(() => {
        isNew = onceEach();
        bundling = new Bundling(modules, () => esbuildGraph(build));
      });
      build.onLoad({ filter: CANDIDATES, namespace: 'file' }, async ({ path, suffix }) => {
        const id = PACK_QUERY.test(path + suffix) ? path + suffix : path;
        const loaded = await bundling.load(id, 'ts');
        const { map, errors = [], warnings = [], dependencies = [] } = loaded ?? {};
        const code = errors.length > 0 ? '' : ((await bundling.fit(id, loaded?.code)) ?? loaded?.code);
        if (code === undefined) return undefined;
        return {
          contents: map ? withInlineMap(code, JSON.stringify(map)) : code,
          loader: 'ts',
          errors: errors.map((report) => esbuildMessage(report, modules)),
          warnings: warnings.filter(isNew).map((report) => esbuildMessage(report, modules)),
          watchFiles: [path, ...dependencies],
        };
      });
    },
  };
}
