// Shares a phase's outputs among as few draws as can capture them, and prints the shader of each.
import type { Pass } from '../../../runtime/webgl2/program.js';
import { construct } from '../../ir/build.js';
import { upTo } from '../../ir/collections.js';
import type { Expr, Kernel, Variable } from '../../ir/nodes.js';
import { assign } from '../../ir/statements.js';
import { rowType } from '../../memory/words.js';
import { removeDeadCode } from '../../passes/optimise/dead-code.js';
import { COMPARISON_WORKAROUNDS } from '../../passes/workarounds/comparisons.js';
import { runPasses } from '../../passes/run.js';
import { builtinPasses, lastPasses } from '../glsl/passes.js';
import { flattenDeepTypes } from './deep-types.js';
import { printVertexShader, type ShaderInputs } from './print.js';

export interface Output {
  readonly name: string;
  readonly stream: number;
  /** As they are at the end of the body. */
  readonly words: readonly Expr[];
}

/** Every device captures this many varyings, of up to four words, into buffers of their own. */
const MAX_SEPARATE_OUTPUTS = 4;

/** Dead code goes first as well: it names the other passes' outputs, and need not be expanded. */
export const SHADER_PASSES = [
  removeDeadCode,
  flattenDeepTypes,
  ...COMPARISON_WORKAROUNDS,
  ...builtinPasses('300es'),
  ...lastPasses('300es'),
];

export function compilePasses(kernel: Kernel, outputs: readonly Output[], inputs: ShaderInputs): Pass[] {
  const small = outputs.filter(({ words }) => words.length <= 4);
  const groups = outputs.filter((output) => !small.includes(output)).map((output) => [output]);
  while (small.length > 0) groups.push(small.splice(0, MAX_SEPARATE_OUTPUTS));

  return groups.map((group) => {
    const rows = group.flatMap(({ name, words }) =>
      upTo(Math.ceil(words.length / 4)).map((row) => {
        const parts = words.slice(4 * row, 4 * row + 4);
        // To the passes a varying is shared memory: writable, and never dead.
        const varying: Variable = {
          name: `${name}_out${row}`,
          type: rowType(parts.length),
          space: 'shared',
          span: kernel.span,
        };
        return { varying, value: parts.length === 1 ? parts[0] : construct(varying.type, parts) };
      }),
    );
    const shader = runPasses(
      {
        ...kernel,
        parameters: [
          inputs.block,
          ...inputs.attributes,
          ...inputs.textures,
          ...kernel.parameters.filter(({ sampler, formula }) => sampler ?? formula),
        ],
        shared: rows.map(({ varying }) => varying),
        body: [...kernel.body, ...rows.map(({ varying, value }) => assign(varying, value, kernel.span))],
      },
      SHADER_PASSES,
    );
    return { ...printVertexShader(shader, inputs, groups.length > 1), outputs: group.map(({ stream }) => stream) };
  });
}
