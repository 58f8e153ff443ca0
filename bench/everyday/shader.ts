// Completes a case's WGSL with the bindings and the entry point that its author would write.
import type { Layout } from '../../runtime/core/format.js';
import type { Argument, Case, Shader } from './case.js';

/** Past this many workgroups, a launch of one dimension is laid out in rows. */
const ROW = 65_535;

function wgslType(layout: Layout): string {
  if (layout.kind === 'scalar') return layout.scalar;
  if (layout.kind === 'vector') return `vec${layout.length}${layout.scalar[0]}`;
  if (layout.kind === 'matrix') return `mat${layout.columns}x${layout.rows}f`;
  if (layout.kind === 'struct') return layout.name;
  throw new Error('No case has a buffer of arrays');
}

function declaration(name: string, argument: Exclude<Argument, { kind: 'uniform' }>): string {
  if (argument.kind === 'image')
    return `var ${name}: ${argument.contents ? 'texture_2d<f32>' : 'texture_storage_2d<rgba8unorm, write>'}`;
  const element = argument.kind === 'atomic' ? 'atomic<u32>' : wgslType(argument.type.layout);
  return `var<storage${argument.kind === 'input' ? '' : ', read_write'}> ${name}: array<${element}>`;
}

export function completeShader(
  args: Case['args'],
  { declarations = '', body }: Shader,
  size: readonly number[],
  workgroups: readonly number[],
): { code: string; workgroups: readonly number[] } {
  const entries = Object.entries(args);
  const members = entries.flatMap(([name, each]) => (each.kind === 'uniform' ? `${name}: ${each.scalar}` : []));
  const bindings = entries.flatMap(([name, each]) => (each.kind === 'uniform' ? [] : declaration(name, each)));
  if (members.length > 0) bindings.push('var<uniform> p: Params');

  const rows = Math.ceil(workgroups[0] / ROW);
  const columns = Math.ceil(workgroups[0] / rows);
  const needsIndex = /\bi\b/.test(body) && !body.includes('let i =');
  const index = needsIndex ? `let i = id.x${rows > 1 ? ` + id.y * ${columns * size[0]}` : ''};` : '';
  const builtins = Object.entries({ id: 'global_invocation_id', lane: 'local_invocation_id', group: 'workgroup_id' })
    .filter(([name]) => new RegExp(`\\b${name}\\b`).test(index + body))
    .map(([name, builtin]) => `@builtin(${builtin}) ${name}: vec3u`);
  const code = [
    members.length > 0 ? `struct Params { ${members.join(', ')} }` : '',
    ...bindings.map((text, binding) => `@group(0) @binding(${binding}) ${text};`),
    (declarations + body).includes('SIZE') ? `const SIZE = ${size[0]}u;` : '',
    declarations,
    `@compute @workgroup_size(${size.join(', ')})`,
    `fn main(${builtins.join(', ')}) {\n${index}\n${body}\n}`,
  ].join('\n');
  return { code, workgroups: rows > 1 ? [columns, rows] : workgroups };
}
