// A function for other people's shaders, in WGSL and GLSL ES 3.00.
import { featuresOf } from '../analysis/features.js';
import { diagnostic, DiagnosticError } from '../diagnostics/diagnostic.js';
import type { Kernel } from '../ir/nodes.js';
import { OPTIMISE } from '../passes/optimise/index.js';
import { runPasses } from '../passes/run.js';
import { glslFunction, isGlslWord } from './glsl/function.js';
import { PROBLEMS } from './problems.js';
import type { TargetOptions } from './target.js';
import { isWgslWord } from './wgsl/names.js';
import { wgslFunction } from './wgsl/function.js';
import { inWords } from './wide.js';

export interface ShaderFunctionCode {
  readonly name: string;
  readonly wgsl: string;
  readonly glsl: string;
}

const LONGEST_NAME = 40;

/** Takes a kernel whose one statement calls the function. */
export function emitShaderFunction(kernel: Kernel, { optimize }: TargetOptions): ShaderFunctionCode {
  const { name, span } = kernel;
  const refuseName = (reason: string): never => {
    throw new DiagnosticError(diagnostic(PROBLEMS.functionName, span, `A shader cannot call \`${name}\`: ${reason}.`));
  };
  if (!/^[a-z](_?[a-z\d])*$/i.test(name) || name.length > LONGEST_NAME)
    refuseName(`a name has up to ${LONGEST_NAME} English letters and digits, with single underscores between them`);
  if (isWgslWord(name) || isGlslWord(name)) refuseName('WGSL or GLSL has that name already');
  for (const [feature, where] of featuresOf(kernel))
    throw new DiagnosticError(
      diagnostic(PROBLEMS.functionFeature, where, `\`${name}\` needs ${feature}, which WebGL2 lacks.`),
    );
  const prepared = runPasses(inWords(kernel), optimize ? OPTIMISE : []);
  return { name, wgsl: wgslFunction(prepared), glsl: glslFunction(prepared) };
}
