// Kernels that load and store all over a nested local, at indices that need no checks. In such straight code a driver
// forwards one access to another, and must tell which of them may meet.
import { code, joined, optional, orElse, print, type Code } from './code.js';
import type { Dice } from './dice.js';
import type { Program } from './programs.js';

const LOCALS = 4;
const THREADS = 64;

type Shape = 'number' | 'vector' | { readonly element: Shape; readonly length: number } | { a: Shape; b: Shape };

function shapeOf(dice: Dice, depth: number): Shape {
  if (depth <= 0) return dice.chance(70) ? 'number' : 'vector';
  const inner = () => shapeOf(dice, dice.int(depth - 2, depth - 1));
  return dice.chance(65)
    ? { element: inner(), length: dice.pick(depth > 1 ? [2, 2, 4] : [2, 4, 8]) }
    : { a: inner(), b: inner() };
}

function valueOf(shape: Shape, number: () => Code): Code {
  if (shape === 'number') return number();
  if (shape === 'vector') return code`vec2i(${number()}, ${number()})`;
  if ('a' in shape) return code`{ a: ${valueOf(shape.a, number)}, b: ${valueOf(shape.b, number)} }`;
  return code`[${joined(
    Array.from({ length: shape.length }, () => valueOf(shape.element, number)),
    ', ',
  )}]`;
}

/** Goes down from the local, as far as `goesOn` says. Most fixed indices are 0, so that accesses meet. */
function placeIn(dice: Dice, root: Shape, varying: readonly string[], goesOn: () => boolean): [string, Shape] {
  let [text, shape] = ['local', root];
  while (typeof shape === 'object' && (shape === root || goesOn())) {
    if ('a' in shape) {
      const field = dice.pick(['a', 'b', 'b'] as const);
      [text, shape] = [`${text}.${field}`, shape[field]];
    } else {
      const index = dice.chance(45) ? `${dice.pick(varying)} & ${shape.length - 1}` : dice.pick([0, 0, 1]);
      [text, shape] = [`${text}[${index}]`, shape.element];
    }
  }
  return [text, shape];
}

function statementsOn(dice: Dice, root: Shape, varying: readonly string[], count: number): Code {
  const load = (): Code => {
    const [text, shape] = placeIn(dice, root, varying, () => true);
    return code`${text}${shape === 'vector' ? dice.pick(['.x', '.y']) : ''}`;
  };
  const number = (): Code => (dice.chance(50) ? orElse(code`(${load()} + digest) | 0`, 'digest') : code`digest`);
  const store = (): Code => {
    const [text, shape] = placeIn(dice, root, varying, () => dice.chance(75));
    return code`${text} = ${valueOf(shape, number)};`;
  };
  const inner = (...more: string[]) => statementsOn(dice, root, [...varying, ...more], 2);
  const counter = dice.name('k');
  const statement = () =>
    dice.choose(
      [5, store],
      [4, () => code`digest = (Math.imul(digest, 31) + ${load()}) | 0;`],
      [
        count > 2 && 2,
        () =>
          code`for (let ${counter} = 0; ${counter} < ${dice.pick([3, 3, '(x & 3)'])}; ${counter}++) {\n${inner(counter)}}`,
      ],
      [count > 2 && 1, () => code`if (x & ${dice.pick([1, 4])}) {\n${inner()}}`],
    );
  return joined(
    dice.many(count, () => optional(statement())),
    '',
  );
}

export function locals(dice: Dice): Program {
  const lines = [
    `import { globalId, kernel, vec2i, type i32 } from 'typekernel';`,
    'export const main = kernel((ints: readonly i32[], out: i32[]) => {',
    'const x = ints[globalId.x], y = x >> 3;',
    'let digest = x;',
    ...dice.many(LOCALS, () => {
      const shape = shapeOf(dice, dice.int(1, 3));
      const start = valueOf(shape, () => code`${dice.chance(70) ? dice.int(-9, 9) : 'y'}`);
      return optional(code`{\nconst local = ${start};\n${statementsOn(dice, shape, ['x', 'x', 'y'], 10)}}`);
    }),
    'out[globalId.x] = digest;',
    '});',
  ];
  const tree = joined(lines, '\n');
  const args = [
    { name: 'ints', declared: 'readonly i32[]', element: 'i32', data: dice.many(THREADS, () => dice.int(-999, 999)) },
    { name: 'out', declared: 'i32[]', element: 'i32', data: new Array(THREADS).fill(0) },
  ] as const;
  return { tree, source: print(tree), threads: [THREADS, 1, 1], args };
}
