// Where a `Const` is a literal only in the shaders for usual runs, those are paired with a variant for the rest.
import { LAUNCH_OFFSETS, type ShaderVariant, type Triple, type WgslProgram } from '../core/format.js';
import type { LiteralShader } from './format.js';

type Test = NonNullable<WgslProgram['isUsual']>;

/** Along one axis of a dispatch, on every device. */
const MOST_WORKGROUPS = 65_535;

const invocationsIn = ({ workgroupSize: [x, y, z] }: Pick<ShaderVariant, 'workgroupSize'>): number => x * y * z;

/** One for each variant that the shader's launches would get. */
export function asVariants(literal: LiteralShader, program: WgslProgram): ShaderVariant[] {
  const { code, specialised, shifted, features, minThreads = 0 } = literal;
  if (code) return [{ ...literal, code }];
  const alike = program.variants.filter((variant) => String(variant.features) === String(features));
  const last = alike.findIndex((variant) => (variant.minThreads ?? 0) <= minThreads);
  return alike.slice(0, last + 1).map((variant) => ({
    ...variant,
    specialised,
    shifted,
    isUsual: withOwnDispatch(literal),
    workgroupSize: (invocationsIn(literal) > invocationsIn(variant) ? literal : variant).workgroupSize,
    minThreads: Math.max(minThreads, variant.minThreads ?? 0),
    hardwareOnly: literal.hardwareOnly || variant.hardwareOnly,
  }));
}

/** Changes the launch only for a run that it accepts. */
function withOwnDispatch({ isUsual, threadsPerWorkgroup: covered }: LiteralShader): Test {
  return (uniforms, _, resources, workgroups) => {
    const own = uniforms.slice();
    const shape = covered.map((count, axis) => Math.ceil(uniforms[axis] / count)) as unknown as Triple;
    own[LAUNCH_OFFSETS.folded / 4] = +(Math.max(...shape) > MOST_WORKGROUPS);
    own.set(shape, LAUNCH_OFFSETS.workgroups / 4);
    if (!isUsual!(own, covered, resources, shape)) return false;
    uniforms.set(own);
    Object.assign(workgroups!, shape);
    return true;
  };
}
