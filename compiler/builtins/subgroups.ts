// Only WGSL spells these. The CPU target gives them their meaning by name, and the GLSL targets refuse them.
import type { BuiltinTable } from './builtin.js';
import { INTEGERS, NUMBERS, ONE_U32, uniform } from './forms.js';
import type { Signature } from './signature.js';

function named(names: readonly string[], signature: Signature): BuiltinTable {
  return Object.fromEntries(
    names.map((name) => [name, { signature: { ...signature, effect: 'subgroup' }, wgsl: name }]),
  );
}

const FROM_THREAD: Signature = { parameters: ['T', ONE_U32], result: 'T', scalars: NUMBERS };
const OF_CONDITION = uniform(1, ['bool'], { sizes: [1] });

export const SUBGROUPS: BuiltinTable = {
  ...named(['subgroupAdd', 'subgroupInclusiveAdd', 'subgroupExclusiveAdd'], uniform(1, NUMBERS)),
  ...named(['subgroupMul', 'subgroupInclusiveMul', 'subgroupExclusiveMul'], uniform(1, NUMBERS)),
  ...named(['subgroupMin', 'subgroupMax', 'subgroupBroadcastFirst'], uniform(1, NUMBERS)),
  ...named(['quadSwapX', 'quadSwapY', 'quadSwapDiagonal'], uniform(1, NUMBERS)),
  ...named(['subgroupAnd', 'subgroupOr', 'subgroupXor'], uniform(1, INTEGERS)),
  ...named(['subgroupAll', 'subgroupAny'], OF_CONDITION),
  ...named(['subgroupBallot'], { ...OF_CONDITION, result: { scalar: 'u32', size: 4 } }),
  ...named(['subgroupElect'], { parameters: [], result: { scalar: 'bool', size: 1 }, scalars: ['bool'] }),
  ...named(['subgroupShuffle', 'subgroupShuffleXor', 'subgroupShuffleUp', 'subgroupShuffleDown'], FROM_THREAD),
  ...named(['subgroupBroadcast', 'quadBroadcast'], { ...FROM_THREAD, constantArguments: [1] }),
};
