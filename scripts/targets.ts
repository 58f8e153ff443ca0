import { targetNames } from '../compiler/targets/index.js';
import type { TargetName } from '../compiler/targets/target.js';

/** `TYPEKERNEL_TARGETS=wgsl,cpu` narrows what the tests and scripts of this repository build, to work on one target. */
export const chosenTargets: TargetName[] | undefined =
  process.env.TYPEKERNEL_TARGETS === undefined
    ? undefined
    : targetNames(process.env.TYPEKERNEL_TARGETS.split(',').filter(Boolean));
