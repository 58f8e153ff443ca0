// `typekernel/compiler` where there is no disk. It has the exports of index.ts, and takes its types from there.
import { compileOn } from './compile.js';
import { memoryFileSystem } from './front/workspace/file-system.js';
import type * as inNode from './index.js';
import sources from './language-sources.js';

export { formatReport } from './diagnostics/report.js';

const PACKAGE = '/node_modules/typekernel';
const language = memoryFileSystem(new Map(Object.entries(sources).map(([name, text]) => [`${PACKAGE}/${name}`, text])));

export const compile: typeof inNode.compile = (options = {}) => compileOn(language, PACKAGE, options);
