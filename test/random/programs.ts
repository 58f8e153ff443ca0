// Random kernels that mean the same as plain JavaScript, with their arguments.
import { Arbitrary, Stream, Value, type Random } from 'fast-check';
import { code, joined, optional, print, simplifications, type Code } from './code.js';
import { helper } from './declarations.js';
import { Dice } from './dice.js';
import { formulas } from './formulas.js';
import { bits, small } from './numbers.js';
import { ITEM_TYPE } from './places.js';
import { plus, scalar, type Scope, type Width } from './scope.js';
import { statements } from './statements.js';
import { withExchange, WORKGROUP_SIZE } from './workgroup.js';

export type Argument = { readonly name: string; readonly declared: string } & (
  { readonly value: number } | { readonly element: Width | 'Item'; readonly data: readonly any[] }
);

export interface Program {
  readonly tree: Code;
  /** A kernel file that exports the kernel `main`. */
  readonly source: string;
  readonly threads: number;
  /** Only for a kernel with barriers. */
  readonly workgroupSize?: number;
  readonly args: readonly Argument[];
}

const IMPORTS = `import { array, clamp, copy, countOneBits, globalId, i32, kernel, localIndex, shared, u32, workgroupBarrier, workgroupUniformLoad, type Atomic, type FixedArray } from 'typekernel';`;

/** Enough for a shader whose threads each take several elements to run both its main path and its tail. */
const MANY_THREADS = 1100;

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
  if (owned > 0) args.push(buffer(dice, 'items', 'Item[]', threads * owned));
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
  }
  return { ...scope, extras };
}

function generate(dice: Dice): Program {
  const shape = dice.pick(['short', 'barriers', 'plain', 'plain', 'plain', 'plain'] as const);
  const threads = { short: MANY_THREADS, barriers: 3 * WORKGROUP_SIZE, plain: 21 }[shape];
  let scope: Scope = {
    dice,
    fuel: { left: shape === 'short' ? 2 : dice.int(5, 12) },
    ...{
      scalars: [],
      counters: [],
      flags: [],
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

  const args: Argument[] = [
    { name: 'seed', declared: 'i32', value: dice.word() },
    { name: 'bias', declared: 'u32', value: dice.word() >>> 0 },
    buffer(dice, 'ints', 'readonly i32[]', threads),
    buffer(dice, 'words', 'readonly u32[]', threads),
  ];
  const leave = (): Code => (dice.chance(30) ? code`return;` : code`out[thread] ^= digest;\nreturn;`);
  scope = addOutputs({ ...scope, inputs: ['ints', 'words'] }, args, threads);
  scope = plus(
    shape === 'barriers' ? scope : { ...scope, leave },
    'scalars',
    { text: 'thread', type: 'i32', range: [0, threads - 1], writable: false },
    ...[scalar('seed', 'i32', false), scalar('bias', 'u32', false), scalar('words[thread]', 'u32', false)],
    ...[scalar('digest', 'i32', true), scalar('x', 'i32', true), scalar('y', 'u32', true)],
  );

  const workgroupSize = shape === 'barriers' ? WORKGROUP_SIZE : undefined;
  const options = workgroupSize ? `{ workgroupSize: ${workgroupSize} }, ` : '';
  const lines = [
    IMPORTS,
    ITEM_TYPE,
    table,
    ...helpers,
    `export const main = kernel(${options}(${args.map(({ name, declared }) => `${name}: ${declared}`).join(', ')}) => {`,
    workgroupSize ? `const tile = shared<i32>(${workgroupSize});` : '',
    'const thread = globalId.x;',
    'let digest: i32 = thread, x = ints[thread], y = words[thread];',
    workgroupSize ? withExchange(scope, 6) : statements(scope, 8),
    'out[thread] ^= digest ^ x ^ (y >>> 1) ^ y;',
    '});',
  ];
  const tree = joined(lines, '\n');
  return { tree, source: print(tree), threads, workgroupSize, args };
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

export const KINDS = { programs: new Programs(generate), formulas: new Programs(formulas) };
export type Kind = keyof typeof KINDS;
