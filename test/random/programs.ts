// Random kernels that mean the same as plain JavaScript, with their arguments.
import { Arbitrary, Stream, Value, type Random } from 'fast-check';
import type { NarrowKind } from '../../runtime/core/format.js';
import { code, joined, optional, print, simplifications, type Code } from './code.js';
import { helper } from './declarations.js';
import { Dice } from './dice.js';
import { digits } from './digits.js';
import { formulas } from './formulas.js';
import type { ImageData } from './image-model.js';
import { images } from './images.js';
import { javascript } from './javascript/program.js';
import { locals } from './locals.js';
import { maps } from './maps.js';
import { narrow } from './narrow.js';
import { bits, small } from './numbers.js';
import { ITEM_TYPE } from './places.js';
import { plus, scalar, type Scalar, type Scope, type Width } from './scope.js';
import { fold, statements } from './statements.js';
import { sharedArrays, withExchange, WORKGROUP_SIZES } from './workgroup.js';
import { wide } from './wide.js';

interface Parameter {
  readonly name: string;
  readonly declared: string;
}
export interface BufferArgument extends Parameter {
  readonly element: Width | 'f32' | 'f64' | NarrowKind | 'Item';
  readonly data: readonly any[];
}
export type Argument = BufferArgument | (Parameter & ImageData) | (Parameter & { readonly value: number });

export type Triple = readonly [x: number, y: number, z: number];

export interface Program {
  readonly tree: Code;
  /** A kernel file that exports the kernel `main`. */
  readonly source: string;
  readonly threads: Triple;
  /** Only for a kernel with barriers. */
  readonly workgroupSize?: Triple;
  readonly args: readonly Argument[];
  /** Such a program may be refused, warned of or reported instead of giving JavaScript's answer. */
  readonly ignoresRules?: boolean;
}

const IMPORTS = `import { abs, all, any, array, clamp, copy, countOneBits, dot, globalId, i32, kernel, localId, localIndex, max, min, mix, select, shared, u32, vec2f, vec2i, vec2u, vec3f, vec3i, vec3u, vec4f, vec4i, vec4u, workgroupBarrier, workgroupUniformLoad, type Atomic, type Columns, type Const, type FixedArray } from 'typekernel';`;

/** In one, two and three dimensions. */
const LAUNCHES: Record<'short' | 'plain' | 'barriers', readonly Triple[]> = {
  // Enough for a coarsened shader to run both its main path and its tail.
  short: [
    [1100, 1, 1],
    [1100, 1, 1],
    [70, 19, 1],
  ],
  plain: [
    [21, 1, 1],
    [21, 1, 1],
    [21, 1, 1],
    [21, 1, 1],
    [7, 3, 1],
    [3, 4, 2],
  ],
  // In workgroups.
  barriers: [
    [3, 1, 1],
    [2, 2, 1],
    [1, 2, 2],
  ],
};

/** The thread's number, counted along x, then y, then z. */
function threadNumber([width, height, depth]: Triple): string {
  if (depth > 1) return `(globalId.z * ${height} + globalId.y) * ${width} + globalId.x`;
  return height > 1 ? `globalId.y * ${width} + globalId.x` : 'globalId.x';
}

const componentsOf = (id: string, extent: Triple): Scalar[] =>
  extent.flatMap((side, k) =>
    side > 1 ? { text: `${id}.${'xyz'[k]}`, type: 'i32', range: [0, side - 1], writable: false } : [],
  );

function buffer(dice: Dice, name: string, declared: string, length: number): Argument {
  const element = /Item|u32|i32/.exec(declared)![0] as Width | 'Item';
  const signed = (): number => dice.word();
  const unsigned = (): number => dice.word() >>> 0;
  const item = () => ({ a: signed(), b: unsigned(), xs: dice.many(3, signed), inner: { c: signed(), d: unsigned() } });
  const make = { i32: signed, u32: unsigned, Item: item }[element];
  return { name, declared, element, data: dice.many<unknown>(length, make) };
}

/** No two threads write one place, except by atomic operations whose order does not matter. */
function addOutputs(start: Scope, args: Argument[], threads: number): Scope {
  const { dice } = start;
  let scope = start;
  const extras: ((scope: Scope) => Code)[] = [
    (at) => code`out[thread] ${dice.pick(['=', '^=', '|='])} ${bits(at, 2)};`,
    (at) => code`out[thread] ${dice.pick(['+=', '-=', '*='])} ${small(at, 2)};`,
  ];
  // The last threads' writes are sometimes out of range.
  args.push(buffer(dice, 'out', dice.pick(['i32[]', 'u32[]']), threads - dice.pick([0, 0, 2])));
  const owned = dice.pick([0, 1, 1, 2]);
  if (owned > 0) args.push(buffer(dice, 'items', dice.pick(['Item[]', 'Item[]', 'Columns<Item>']), threads * owned));
  if (owned === 1) scope = plus(scope, 'items', { text: 'items[thread]', writable: true });
  if (owned === 2) scope = plus(scope, 'itemLists', { text: 'items', base: 'thread * 2', length: 2, writable: true });
  if (dice.chance(15)) {
    args.push(buffer(dice, 'cells', 'u32[]', threads * 3));
    scope = plus(scope, 'lists', { text: 'cells', base: 'thread * 3', type: 'u32', length: 3, writable: true });
    // eslint-disable-next-line no-dupe-else-if -- each call rolls again
  } else if (dice.chance(15)) {
    args.push(buffer(dice, 'bins', 'Atomic<i32>[]', 4));
    const operations = dice.pick([['add', 'sub'], ['min'], ['max']]);
    extras.push((at) => code`bins[${bits(at, 1)} & 3].${dice.pick(operations)}(${bits(at, 1)} | 0);`);
    // A thread's own cell gives known results. The tickets of a shared one are known as a whole.
    args.push(buffer(dice, 'tallies', 'Atomic<i32>[]', threads + 2));
    const update = (at: Scope): Code =>
      dice.chance(25)
        ? code`compareExchange(tallies[thread].load() ^ (${bits(at, 0)} & 1), ${bits(at, 0)} | 0)`
        : code`${dice.pick(['add', 'sub', 'min', 'max', 'and', 'or', 'xor', 'exchange'])}(${bits(at, 1)} | 0)`;
    extras.push(
      (at) => fold(at, code`tallies[thread].${update(at)}`),
      (at) => code`bins[0].${operations[0]}(tallies[${threads} + (${bits(at, 1)} & 1)].add(3));`,
    );
  }
  return { ...scope, extras };
}

function generate(dice: Dice): Program {
  const shape = dice.pick(['short', 'barriers', 'plain', 'plain', 'plain'] as const);
  const workgroupSize = shape === 'barriers' ? dice.pick(WORKGROUP_SIZES) : undefined;
  const [width, height, depth] = dice.pick(LAUNCHES[shape]).map((count, k) => count * (workgroupSize?.[k] ?? 1));
  const launch: Triple = [width, height, depth];
  const threads = width * height * depth;
  let scope: Scope = {
    dice,
    fuel: { left: shape === 'short' ? 2 : dice.int(5, 12) },
    ...{
      scalars: [],
      counters: [],
      flags: [],
      vectors: [],
      items: [],
      itemLists: [],
      inputs: [],
      helpers: [],
      extras: [],
      jumps: [],
    },
    lists: [{ text: 'TABLE', type: 'i32', length: 4, writable: false }],
    digest: 'digest',
    loopDepth: 0,
    replacing: 'any',
  };
  const table = `const TABLE: readonly i32[] = [${dice.many(4, () => dice.word()).join(', ')}];`;
  const helpers = dice.many(shape === 'short' ? 0 : dice.pick([0, 0, 1, 1, 2]), () => {
    const declared = helper(scope, false);
    scope = declared.scope;
    return optional(declared.text);
  });

  const seed = dice.word();
  const hasConsts = seed % 3 === 0;
  const uniform = (type: Width): string => (hasConsts ? `Const<${type}>` : type);
  const args: Argument[] = [
    { name: 'seed', declared: uniform('i32'), value: seed },
    { name: 'bias', declared: uniform('u32'), value: dice.word() >>> 0 },
    buffer(dice, 'ints', 'readonly i32[]', threads),
    buffer(dice, 'words', 'readonly u32[]', threads),
  ];
  const leave = (): Code => (dice.chance(30) ? code`return;` : code`out[thread] ^= digest;\nreturn;`);
  scope = addOutputs({ ...scope, hasConsts, inputs: ['ints', 'words'] }, args, threads);
  if (hasConsts) args.push({ name: 'four', declared: 'Const<i32>', value: 4 });
  if (hasConsts && workgroupSize) args.push({ name: 'width', declared: 'Const<u32>', value: workgroupSize[0] });
  scope = plus(
    workgroupSize ? { ...scope, workgroupSize } : { ...scope, leave },
    'scalars',
    { text: 'thread', type: 'i32', range: [0, threads - 1], writable: false },
    ...[scalar('seed', 'i32', false), scalar('bias', 'u32', false), scalar('words[thread]', 'u32', false)],
    ...[scalar('digest', 'i32', true), scalar('x', 'i32', true), scalar('y', 'u32', true)],
    ...(workgroupSize ? componentsOf('localId', workgroupSize) : []),
    ...(height > 1 ? componentsOf('globalId', launch) : []),
  );
  if (height > 1) scope = plus(scope, 'vectors', { text: 'globalId', type: 'i32', length: 3, writable: false });

  const sides = workgroupSize?.map((side) => (hasConsts && side === workgroupSize[0] ? "'width'" : side));
  const options = sides ? `{ workgroupSize: [${sides.join(', ')}] }, ` : '';
  const lines = [
    IMPORTS,
    ITEM_TYPE,
    table,
    ...helpers,
    `export const main = kernel(${options}(${args.map(({ name, declared }) => `${name}: ${declared}`).join(', ')}) => {`,
    workgroupSize ? sharedArrays(scope) : '',
    `const thread = ${threadNumber(launch)};`,
    'let digest: i32 = thread, x = ints[thread], y: u32 = words[thread];',
    workgroupSize ? withExchange(scope, 6) : statements(scope, 8),
    'out[thread] ^= digest ^ x ^ (y >>> 1) ^ y;',
    '});',
  ];
  const tree = joined(lines, '\n');
  return { tree, source: print(tree), threads: launch, workgroupSize, args };
}

class Programs extends Arbitrary<Program> {
  constructor(private readonly make: (dice: Dice) => Program) {
    super();
  }

  generate(random: Random): Value<Program> {
    return new Value(this.make(new Dice(random)), 0);
  }

  canShrinkWithoutContext(value: unknown): value is Program {
    return typeof value === 'object' && value !== null && 'tree' in value;
  }

  /** The context is the simplification that worked last. Those before it have just failed, so they come last. */
  shrink(program: Program, context: unknown): Stream<Value<Program>> {
    const makers = simplifications(program.tree);
    function* candidates(): Generator<Value<Program>> {
      for (let step = 0; step < makers.length; step++) {
        const position = (Number(context ?? 0) + step) % makers.length;
        const tree = makers[position]() as Code;
        const source = print(tree);
        if (source.length < program.source.length) yield new Value({ ...program, tree, source }, position);
      }
    }
    return new Stream(candidates());
  }
}

export const KINDS = {
  programs: new Programs(generate),
  formulas: new Programs(formulas),
  locals: new Programs(locals),
  javascript: new Programs(javascript),
  narrow: new Programs(narrow),
  digits: new Programs(digits),
  maps: new Programs(maps),
  wide: new Programs(wide),
  images: new Programs(images),
};
export type Kind = keyof typeof KINDS;
