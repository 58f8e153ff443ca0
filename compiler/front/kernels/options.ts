import type { TargetName } from '../../targets/target.js';
import { fail, type Context } from '../lowering/context.js';
import { LIMITS } from '../limits.js';
import { PROBLEMS } from '../problems.js';
import { isNumberConstant, isUndefined, type RecordValue, type Value } from '../values/values.js';

export interface KernelSettings {
  /** A string names a parameter. */
  readonly workgroupSize?: readonly (number | string)[];
  readonly boundsChecks: boolean;
  readonly arrayCapacity?: number;
  readonly fastMath: boolean;
  readonly requiredTargets: readonly string[];
}

const OPTIONS = ['workgroupSize', 'boundsChecks', 'fastMath', 'targets', 'arrayCapacity'];
const TARGETS: readonly TargetName[] = ['wgsl', 'glsl430', 'glsl310es', 'webgl2', 'cpu'];

export function readOptions(cx: Context, options: RecordValue | undefined): KernelSettings {
  const given = new Map([...(options?.fields ?? [])].filter(([, value]) => !isUndefined(value)));
  for (const name of given.keys()) {
    if (!OPTIONS.includes(name))
      fail(cx, PROBLEMS.badKernel, `A kernel has no option ${name}.`, { fix: `Use ${OPTIONS.join(', ')}.` });
  }
  const [size, targets] = [given.get('workgroupSize'), given.get('targets')];
  const flag = (name: string): boolean | undefined => {
    const value = given.get(name);
    if (!value) return undefined;
    if (value.kind === 'constant' && typeof value.value === 'boolean') return value.value;
    fail(cx, PROBLEMS.badKernel, `${name} is true or false.`, { fix: 'Write one of the two.' });
  };
  return {
    workgroupSize: size && readSize(cx, size),
    boundsChecks: flag('boundsChecks') ?? true,
    fastMath: flag('fastMath') ?? false,
    arrayCapacity: readCapacity(cx, given.get('arrayCapacity')),
    requiredTargets: targets ? readTargets(cx, targets) : [],
  };
}

function readCapacity(cx: Context, capacity: Value | undefined): number | undefined {
  if (!capacity) return undefined;
  if (isNumberConstant(capacity) && Number.isInteger(capacity.value) && capacity.value >= 1) return capacity.value;
  return fail(cx, PROBLEMS.badKernel, 'arrayCapacity is a whole number from 1 up.', { fix: 'Write 256, say.' });
}

function readSize(cx: Context, size: Value): (number | string)[] {
  const sides = (size.kind === 'list' ? size.items : [size])
    .filter((side) => !isUndefined(side))
    .map((side) => side.kind === 'constant' && side.value);
  const isSide = (side: unknown): side is number | string =>
    typeof side === 'string' || (Number.isInteger(side) && Number(side) >= 1);
  if (sides.length < 1 || sides.length > 3 || !sides.every(isSide)) {
    fail(cx, PROBLEMS.badKernel, 'workgroupSize is one to three whole numbers from 1 up, known at build time.', {
      fix: "Write 64, or [16, 16], or the name of a Const parameter, as in 'size'.",
    });
  }
  const [x, y = 1, z = 1] = sides;
  const threads = sides.reduce<number>((product, side) => product * (typeof side === 'number' ? side : 1), 1);
  if (threads > LIMITS.workgroupThreads) {
    fail(cx, PROBLEMS.limit, `A workgroup of ${threads} threads is past the limit of ${LIMITS.workgroupThreads}.`, {
      fix: 'Use a smaller one. Every device runs 128.',
    });
  }
  return [x, y, z];
}

function readTargets(cx: Context, targets: Value): string[] {
  const refuse = (): never =>
    fail(cx, PROBLEMS.badKernel, 'targets is a list of target names.', { fix: `Choose among ${TARGETS.join(', ')}.` });
  if (targets.kind !== 'list') return refuse();
  return targets.items.map(
    (item) => TARGETS.find((name) => item.kind === 'constant' && item.value === name) ?? refuse(),
  );
}
