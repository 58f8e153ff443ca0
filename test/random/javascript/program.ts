// Short kernels written with no regard for the language's rules. Each thread runs one on inputs of its own.
import { code, joined, optional, print, type Code } from '../code.js';
import type { Dice } from '../dice.js';
import type { Argument, Program } from '../programs.js';
import type { Width } from '../scope.js';
import { ARRAY_DECLARATIONS, arraySteps } from './arrays.js';
import { DIVISORS, rounded, test, value, whole } from './expressions.js';
import { CLASS_DECLARATIONS, objectSteps } from './objects.js';
import { PACKAGE_DECLARATIONS, packageSteps } from './packages.js';
import { newMemory, secondName, UNIT_DECLARATIONS, write } from './references.js';
import { plus, someSort, type Scope, type Sort } from './scope.js';
import { numberStep, vectorLocal, type Step } from './statements.js';
import { UNION_DECLARATIONS, unionSteps } from './unions.js';

const THREADS = 24;
const SLOTS = 4;
const IMPORTS = `import { abs, clamp, copy, countOneBits, dot, f32, globalId, i32, kernel, length, max, min, u32, unpack4xI8, unpack4xU8, vec3f, vec3i, vec3u } from 'typekernel';`;

/** A thread has one element of a buffer for each name. Only `odd` is ever a NaN or an infinity. */
const INPUTS = [
  { buffer: 'ints', sort: 'i32', names: ['a', 'b'] },
  { buffer: 'words', sort: 'u32', names: ['u', 'w'] },
  { buffer: 'floats', sort: 'f32', names: ['x', 'y', 'odd'] },
] as const;
const OUTPUTS: Record<Sort, string> = { i32: 'outInts', u32: 'outWords', f32: 'outFloats' };

function input(dice: Dice, sort: Sort, name: string, largest: number): number {
  if (name === 'odd') return dice.pick([NaN, NaN, Infinity, -Infinity, 0, 4, -2.5, 2 ** 30]);
  const size = dice.choose(
    [4, () => dice.int(0, 9)],
    [2, () => dice.int(0, 300)],
    [2, () => (dice.pick(DIVISORS) * dice.int(1, 8)) >> dice.int(0, 1)],
    [largest > 2 ** 16 && 3, () => dice.int(0, 100000)],
    [largest > 2 ** 31 && 5, () => (dice.chance(15) ? 100000000 + dice.int(0, 2) : dice.word())],
  );
  if (sort === 'u32') return size >>> 0;
  const signed = dice.chance(30) ? -size | 0 : size;
  return sort === 'i32' ? signed : Math.fround(signed + dice.pick([0, 0, 0.5, 0.25, 0.1, 0.7]));
}

function argumentsOf(dice: Dice): Argument[] {
  // Half of the threads always have small inputs, so that a program that overflows is still compared.
  const largest = dice.pick([2 ** 16, 2 ** 17, 2 ** 32, 2 ** 32]);
  const inputs = INPUTS.map(({ buffer, sort, names }) => ({
    name: buffer,
    declared: `readonly ${sort}[]`,
    element: sort,
    data: dice.many(THREADS, (k) => names.map((name) => input(dice, sort, name, k % 2 ? largest : 0))).flat(),
  }));
  const outputs = Object.entries(OUTPUTS).map(([sort, name]) => ({
    name,
    declared: `${sort}[]`,
    element: sort as Sort,
    data: new Array(THREADS * SLOTS).fill(0),
  }));
  return [
    { name: 'active', declared: 'i32', value: 2 ** THREADS - 1 },
    { name: 'limit', declared: 'number', value: dice.pick([0, 5, 255, 100000001]) },
    ...inputs,
    ...outputs,
  ];
}

/** The same arguments, for only some threads. */
export const onlyFor = (args: readonly Argument[], threads: readonly number[]): Argument[] =>
  args.with(0, { ...args[0], value: threads.reduce((mask, thread) => mask | (1 << thread), 0) });

/** The first of a list of differences, with the inputs of the thread that wrote it. */
export function withInputs({ args, source }: Program, differences: string): string {
  const [, position, element, wrong] = /argument (\d+)\[(\d+)\] (.*)/.exec(differences)!;
  const thread = Math.floor(Number(element) / SLOTS);
  const values = INPUTS.flatMap(({ buffer, names }) => {
    const { data } = args.find(({ name }) => name === buffer) as Argument & { data: number[] };
    const used = names.filter((name) => source.includes(`const ${name} =`));
    return used.map((name) => `${name} = ${data[thread * names.length + (names as readonly string[]).indexOf(name)]}`);
  });
  const limit = /limit\)/.test(source) && 'value' in args[1] ? [`limit = ${args[1].value}`] : [];
  return `${args[Number(position)].name}[i * ${SLOTS} + ${Number(element) % SLOTS}] ${wrong}, for ${[`i = ${thread}`, ...values, ...limit].join(', ')}`;
}

function results(scope: Scope, declared: Scope['variables'], aboutReferences: boolean): Code[] {
  const { dice } = scope;
  let slot = 0;
  const store = (sort: Sort, stored: Code) => optional(code`${OUTPUTS[sort]}[i * ${SLOTS} + ${slot++}] = ${stored};`);
  if (aboutReferences) {
    const shown = () => dice.pick(dice.chance(80) ? declared.filter(({ sort }) => sort === 'i32') : declared);
    return dice.many(SLOTS, shown).map(({ text, sort }) => store(sort, code`${text}`));
  }
  const computed = (sort: Sort, depth: number) =>
    dice.choose(
      [6, () => store(sort, value(scope, sort, depth))],
      [3, () => store('f32', whole(scope, depth))],
      [1, () => store(dice.pick<Sort>(['i32', 'i32', 'f32']), rounded(scope, depth - 1))],
      [2, () => store('i32', code`${test(scope, depth - 1)} ? 1 : 2`)],
    );
  return [
    ...declared.slice(-2).map(({ text, sort }) => store(dice.chance(40) ? 'f32' : sort, code`${text}`)),
    ...dice.many(dice.int(1, 2), () => computed(someSort(scope), dice.pick([2, 2, 3]))),
  ];
}

const DECLARATIONS: Partial<Record<string, string[]>> = {
  references: UNIT_DECLARATIONS,
  objects: CLASS_DECLARATIONS,
  unions: UNION_DECLARATIONS,
  arrays: ARRAY_DECLARATIONS,
  packages: PACKAGE_DECLARATIONS,
};

function integers(scope: Scope, make: typeof objectSteps): Step {
  const { steps, readable } = make(scope.dice);
  return {
    text: joined(steps, ''),
    scope: plus(scope, 'variables', ...readable.map((text) => ({ text, sort: 'i32' as const }))),
  };
}

export function javascript(dice: Dice): Program {
  const theme = dice.pick([
    'numbers',
    'numbers',
    'numbers',
    'numbers',
    'vectors',
    'references',
    'objects',
    'unions',
    'arrays',
    'arrays',
    'packages',
  ] as const);
  const aboutReferences = theme in DECLARATIONS;
  const given = INPUTS.flatMap(({ sort, names }) => names.map((text) => ({ text, sort })));
  const start: Scope = {
    dice,
    width: aboutReferences ? 'i32' : dice.pick<Width>(['i32', 'i32', 'i32', 'u32', 'u32']),
    variables: [{ text: 'i', sort: 'i32' }, ...given.filter(({ text }) => text !== 'odd')],
    ...{ rounded: [], vectors: [], units: [], lists: [] },
    top: (DECLARATIONS[theme] ?? []).map((text) => optional(code`${text}`)),
  };
  const plan: ((scope: Scope) => Step)[] = {
    numbers: () => dice.many(dice.int(0, 2), () => numberStep),
    vectors: () => [vectorLocal, dice.pick([vectorLocal, numberStep])],
    references: () => [newMemory, newMemory, secondName, dice.pick([secondName, write]), write],
    objects: () => [(scope: Scope) => integers(scope, objectSteps)],
    unions: () => [(scope: Scope) => integers(scope, unionSteps)],
    arrays: () => [(scope: Scope) => integers(scope, arraySteps)],
    packages: () => [(scope: Scope) => integers(scope, packageSteps)],
  }[theme]();
  let scope = start;
  const steps = plan.map((make) => {
    const step = make(scope);
    scope = step.scope;
    return step.text;
  });
  const body = joined(
    [...steps, ...results(scope, scope.variables.slice(start.variables.length), aboutReferences)],
    '',
  );

  const used = new Set(print(body).match(/(?<![.\w])\w+/g));
  const reads = INPUTS.flatMap(({ buffer, names }) =>
    names.map((name, k) =>
      used.has(name) ? optional(code`const ${name} = ${buffer}[i * ${names.length} + ${k}];`) : '',
    ),
  );
  const args = argumentsOf(dice);
  const lines = [
    IMPORTS,
    ...scope.top,
    `export const main = kernel((${args.map(({ name, declared }) => `${name}: ${declared}`).join(', ')}) => {`,
    'const i = globalId.x;',
    'if (((active >> i) & 1) === 0) return;',
    ...reads,
    body,
    '});',
  ];
  const tree = joined(lines, '\n');
  return { tree, source: print(tree), threads: [THREADS, 1, 1], args, ignoresRules: true };
}
