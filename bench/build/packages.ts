// The processor time of a process's first `compile()`, for a kernel with three.js's Vector3 and for its vec3f twin.
import { execFileSync } from 'node:child_process';
import { compile } from '../../compiler/index.js';

const kernelWith = (
  imports: string,
  make: string,
  parameters = '',
): string => `import { kernel, vec3f, normalize, type f32 } from 'typekernel';
${imports}
export const main = kernel((x: f32[]${parameters}) => { x[0] = ${make}.y; });`;

const SOURCES: Record<string, string> = {
  vec3f: kernelWith('', 'normalize(vec3f(x[0], x[1], 1).add(vec3f(1, 2, 3)))'),
  Vector3: kernelWith(
    "import { Vector3 } from 'three';",
    'new Vector3(x[0], x[1], 1).add(new Vector3(1, 2, 3)).normalize()',
  ),
  'Vector3, in an export of inferred type': kernelWith(
    `import { Vector3 } from 'three';
    export const SHIFT = new Vector3(1, 2, 3);`,
    'new Vector3(x[0], x[1], 1).add(SHIFT).normalize()',
  ),
  'Vector3, as a parameter': kernelWith(
    "import { Vector3 } from 'three';",
    'new Vector3(x[0], x[1], 1).add(shift).normalize()',
    ', shift: Vector3',
  ),
  'Vector3, in an exported helper': kernelWith(
    `import { Vector3 } from 'three';
    export const shifted = (x: f32, y: f32): Vector3 => new Vector3(x, y, 1).add(new Vector3(1, 2, 3));`,
    'shifted(x[0], x[1]).normalize()',
  ),
};

const [name] = process.argv.slice(2);
if (name) {
  const start = process.cpuUsage();
  const { errors } = await compile({ root: import.meta.dirname, files: { 'main.kernel.ts': SOURCES[name] } });
  if (errors.length > 0) throw new Error(errors[0].message);
  const { user, system } = process.cpuUsage(start);
  console.log(`${name}: ${Math.round((user + system) / 1000)} ms`);
} else {
  for (const each of Object.keys(SOURCES))
    execFileSync(process.execPath, [...process.execArgv, process.argv[1], each], { stdio: 'inherit' });
}
