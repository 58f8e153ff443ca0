// Stores what this compiler writes, as the fixtures that are still missing. A fixture that exists stays as it is.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'pathe';
import { CompileError } from '../compiler/diagnostics/report.js';
import { compile } from '../compiler/index.js';
import { RUNTIME_TARGETS } from '../compiler/targets/index.js';
import { packageDirectory } from '../compiler/tools/disk.js';
import { FORMAT_VERSION } from '../runtime/core/format.js';

function store(path: string, text: string): void {
  if (!existsSync(path)) writeFileSync(path, text.replace(/^\/\/# sourceMappingURL=.*\n/m, ''));
}

async function filesIn(root: string, targets?: typeof RUNTIME_TARGETS) {
  const { errors, files } = await compile({ root, targets });
  if (errors.length > 0) throw new CompileError(errors);
  return files;
}

const formats = join(packageDirectory, 'test/fixtures/compiled');
store(join(formats, `format-${FORMAT_VERSION}.js`), (await filesIn(formats, RUNTIME_TARGETS))['source.kernel.js']);
const reflection = (await filesIn(formats))['source/move.json'];
store(join(formats, `reflection-${JSON.parse(reflection).version}.json`), reflection);

const features = join(packageDirectory, 'test/fixtures/features');
for (const [name, text] of Object.entries(await filesIn(features, RUNTIME_TARGETS)))
  if (name.endsWith('.kernel.js')) store(join(features, name.replace('.kernel.js', '.js')), text);
