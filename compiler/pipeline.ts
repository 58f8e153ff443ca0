import type { KernelInterface } from '../runtime/core/format.js';
import { withImageUniforms } from './analysis/images.js';
import { interfaceOf } from './analysis/interface.js';
import { checkUniformity } from './analysis/uniformity.js';
import { findWraps } from './analysis/wraps/index.js';
import { wrappedShorts } from './analysis/wraps/large-products.js';
import { diagnostic, DiagnosticError, type Diagnostic } from './diagnostics/diagnostic.js';
import { PROBLEMS } from './diagnostics/problems.js';
import { PROBLEMS as FRONT_PROBLEMS } from './front/problems.js';
import { isStackOverflow } from './front/workspace/parse.js';
import type { Kernel } from './ir/nodes.js';
import { unwrapProducts } from './passes/lower/carries/products.js';
import { mergeColumns } from './passes/lower/columns/merge.js';
import { splitColumns } from './passes/lower/columns/split.js';
import { widenHalves } from './passes/lower/halves.js';
import { flattenJumps } from './passes/lower/jumps.js';
import { markLargeWholes } from './passes/lower/large-wholes.js';
import { keepLowBits } from './passes/lower/low-bits.js';
import { unwrapFloats, unwrapSaturations } from './passes/lower/carries/index.js';
import { exactQuotients } from './passes/lower/quotients.js';
import { describeThrows, lowerThrows } from './passes/lower/throws/index.js';
import { runPasses, validated } from './passes/run.js';
import { emitShaderFunction, type ShaderFunctionCode } from './targets/shader-function.js';
import type { Target, TargetName, TargetOptions, TargetOutput } from './targets/target.js';
import { largeLocals } from './targets/wgsl/locals.js';
import { findBigints } from './analysis/bigints.js';
import { roundedBits, roundedParameters } from './analysis/rounded-parameters.js';

export interface PipelineOptions extends TargetOptions {
  readonly targets: readonly Target[];
  /** Targets whose refusal of any kernel is an error. */
  readonly require: readonly TargetName[];
  /** The user expects refusals, so none is warned of. */
  readonly allowRefusals?: boolean;
  readonly warningsAsErrors?: boolean;
  /** Skip the targets whose refusal would be neither an error nor a warning. */
  readonly diagnosticsOnly?: boolean;
}

/** A kernel after every target has had its turn. Each target that was built is in `outputs` or in `refusals`. */
export interface EmittedKernel {
  readonly kernel: Kernel;
  readonly described: KernelInterface;
  readonly outputs: ReadonlyMap<TargetName, TargetOutput>;
  readonly refusals: ReadonlyMap<TargetName, Diagnostic>;
}

/** These give JavaScript's answer where 32-bit instructions would not. */
const FOR_EVERY_TARGET = [
  unwrapSaturations,
  unwrapProducts,
  unwrapFloats,
  markLargeWholes,
  keepLowBits,
  exactQuotients,
  widenHalves,
];

/** Takes a kernel from the front end through the analyses and each target, and adds what is wrong to `errors`. */
export function emitKernel(kernel: Kernel, options: PipelineOptions, errors: Diagnostic[]): EmittedKernel | undefined {
  try {
    const lowered = runPasses(validated(kernel, 'the front end'), [lowerThrows]);
    const divergences = checkUniformity(flattenJumps(lowered));
    // A kernel meant for the CPU alone may have a barrier that only some threads reach: the checked mode shows which.
    const cpuOnly = kernel.requiredTargets.join() === 'cpu';
    if (divergences.length === 0 || cpuOnly) return runTargets(kernel, lowered, divergences, options, errors);
    errors.push(...divergences);
    return undefined;
  } catch (error) {
    errors.push(error instanceof DiagnosticError ? error.diagnostic : internalError(kernel, error));
    return undefined;
  }
}

/** The same for the kernel that stands for a `shaderFunction`. */
export function emitFunction(
  caller: Kernel,
  options: TargetOptions,
  errors: Diagnostic[],
): ShaderFunctionCode | undefined {
  try {
    return emitShaderFunction(runPasses(validated(caller, 'the front end'), FOR_EVERY_TARGET), options);
  } catch (error) {
    errors.push(error instanceof DiagnosticError ? error.diagnostic : internalError(caller, error));
    return undefined;
  }
}

function runTargets(
  kernel: Kernel,
  lowered: Kernel,
  divergences: readonly Diagnostic[],
  options: PipelineOptions,
  errors: Diagnostic[],
): EmittedKernel {
  const split = withImageUniforms(runPasses(lowered, [...FOR_EVERY_TARGET, splitColumns]));
  const { kernel: merged, merges } = mergeColumns(split);
  const throws = describeThrows(kernel, split.parameters.length - 1);
  const described: KernelInterface = { ...interfaceOf(merged), ...(merges && { merges }), ...(throws && { throws }) };
  const outputs = new Map<TargetName, TargetOutput>();
  const refusals = new Map<TargetName, Diagnostic>();
  for (const target of options.targets) {
    const severity = severityOfRefusal(kernel, target.name, options);
    if (options.diagnosticsOnly && !severity) continue;
    try {
      if (divergences.length > 0 && target.name !== 'cpu') throw new DiagnosticError(divergences[0]);
      // Only a shader has a limit on its bindings.
      const isUnmerged = merges && target.name === 'cpu';
      const output = isUnmerged
        ? target.emit(split, interfaceOf(split), options)
        : target.emit(merged, described, options);
      outputs.set(target.name, output);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      const refusal = error.diagnostic;
      refusals.set(target.name, refusal);
      if (severity === 'error') {
        const message = `Kernel \`${kernel.name}\` must build for ${target.name}, which refuses it. ${refusal.message}`;
        errors.push({ ...refusal, message });
      }
    }
  }
  return { kernel, described, outputs, refusals };
}

/** A device is WebGPU wherever there is one, so every kernel is meant for it unless the kernel or the build says otherwise. */
function severityOfRefusal(
  { requiredTargets }: Kernel,
  target: TargetName,
  options: PipelineOptions,
): 'error' | 'warning' | undefined {
  if (options.require.includes(target) || requiredTargets.includes(target)) return 'error';
  return target === 'wgsl' && requiredTargets.length === 0 && !options.allowRefusals ? 'warning' : undefined;
}

export const warningsAboutNumbers = (kernel: Kernel): Diagnostic[] => [
  ...findWraps(kernel).warnings.values(),
  ...wrappedShorts(kernel),
  ...roundedBits(kernel),
  ...(kernel.wide ? [...findBigints(kernel).warnings.values(), ...roundedParameters(kernel)] : []),
];

export const warningsAbout = (emitted: EmittedKernel, options: PipelineOptions): Diagnostic[] => [
  ...warningsAboutNumbers(emitted.kernel),
  ...refusalWarnings(emitted, options),
  ...(severityOfRefusal(emitted.kernel, 'wgsl', options)
    ? largeLocals(emitted.kernel, emitted.outputs.get('wgsl'))
    : []),
];

function refusalWarnings({ kernel, refusals }: EmittedKernel, options: PipelineOptions): Diagnostic[] {
  return [...refusals]
    .filter(([target]) => severityOfRefusal(kernel, target, options) === 'warning')
    .map(([, refusal]) => ({
      ...refusal,
      message: `Kernel \`${kernel.name}\` will throw when it is run on WebGPU, which refuses it. ${refusal.message}`,
      fix: `${refusal.fix} If it is not meant for WebGPU, name its targets: kernel({ targets: ['cpu'] }, …).`,
    }));
}

function internalError({ name, span }: Kernel, error: unknown): Diagnostic {
  if (isStackOverflow(error)) return diagnostic(FRONT_PROBLEMS.limit, span, `Kernel \`${name}\` is nested too deeply.`);
  const cause = error instanceof Error ? (error.stack ?? error.message) : String(error);
  return diagnostic(PROBLEMS.internal, span, `The compiler failed on kernel \`${name}\`: ${cause}`);
}
