// Stores what this compiler writes, as the fixture of its format. Once a format has been released, its fixture stays as it is.
import { writeFileSync } from 'node:fs';
import { join } from 'pathe';
import { CompileError } from '../compiler/diagnostics/report.js';
import { compile } from '../compiler/index.js';
import { RUNTIME_TARGETS } from '../compiler/targets/index.js';
import { packageDirectory } from '../compiler/tools/disk.js';
import { FORMAT_VERSION } from '../runtime/core/format.js';

const root = join(packageDirectory, 'test/fixtures/compiled');
const { errors, files } = await compile({ root, targets: RUNTIME_TARGETS });
if (errors.length > 0) throw new CompileError(errors);
const code = files['source.kernel.js'].replace(/^\/\/# sourceMappingURL=.*\n/m, '');
writeFileSync(join(root, `format-${FORMAT_VERSION}.js`), code);

const reflection = (await compile({ root })).files['source/move.json'];
writeFileSync(join(root, `reflection-${JSON.parse(reflection).version}.json`), reflection);
