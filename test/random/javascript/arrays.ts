// A newcomer's arrays: made by chains of methods, grown and shrunk, shared between names, and guarded by throws.
import { code, optional, type Code, type Part } from '../code.js';
import type { Dice } from '../dice.js';
import { PLANTED_THROW } from '../trial.js';

export const ARRAY_DECLARATIONS = [
  'const PRIMES = [2, 3, 5, 7];',
  'const digest = (items: readonly number[]) => items.reduce((sum, item) => (sum * 7 + item + 1) % 9973, 0);',
  'function upTo(n: number) { const made: number[] = []; for (let k = 0; k < n; k++) made.push(k); return made; }',
  'function add(items: number[], item: number) { if (item > 1) items.push(item); return items; }',
  `function below(n: number, most: number) { if (n >= most) ${PLANTED_THROW} return n; }`,
];

/** Some statements, and the integers that can be read after them. */
export function arraySteps(dice: Dice): { steps: Code[]; readable: string[] } {
  const [lists, variables, numbers]: string[][] = [[], [], []];
  const some = () => lists.length > 0;
  const known = () => dice.pick(lists);
  const small = () => dice.pick(['(i % 5)', '(a & 7)', '(b % 4)', '0', '1', '2', '-1']);
  const test = () => dice.pick(['a > b', 'i % 3 === 0', 'a < 4', ...lists.map((list) => `${list}.length > 2`)]);
  const matches = () =>
    dice.pick([`(v) => v > ${small()}`, '(v, k) => ((v + k) & 1) === 0', '(v, k, all) => v > all[0]']);
  const order = () => dice.pick(['(p, q) => p - q', '(p, q) => (q & 3) - (p & 3)']);

  const number = (): Part =>
    dice.choose<Part>(
      [8, small],
      [1, () => `below(${small()}, ${dice.pick([3, 7])})`],
      [some() && 1, () => `${known()}.length`],
      [some() && 2, () => `(${known()}.${dice.pick(['pop()', 'shift()', `at(${small()})`])} ?? 9)`],
      [some() && 1, () => `(${known()}[${small()}] ?? 8)`],
      [some() && 1, () => `(${known()}.${dice.pick(['find', 'findLast'])}(${matches()}) ?? 7)`],
      [some() && 1, () => `${known()}.${dice.pick(['findIndex', 'findLastIndex'])}(${matches()})`],
      [some() && 1, () => `${known()}.${dice.pick(['indexOf', 'lastIndexOf'])}(${small()}, ${small()})`],
      [some() && 1, () => `(${known()}.${dice.pick(['some', 'every'])}(${matches()}) ? 1 : 0)`],
      [some() && 1, () => `(${known()}.includes(${small()}) ? 1 : 0)`],
      [
        some() && 1,
        () => `(${known()}.reduce<number | undefined>((last, v) => (v > 2 ? v + (last ?? 1) : last), undefined) ?? 6)`,
      ],
      [some() && 1, () => `Math.${dice.pick(['min', 'max'])}(2, ...${known()})`],
    );

  const inPlace = (): Part =>
    dice.pick([
      () => '.reverse()',
      () => `.sort(${order()})`,
      () => code`.fill(${number()}, ${small()})`,
      () => `.copyWithin(${small()}, ${small()})`,
    ])();
  const optionalStep = () =>
    dice.pick(['', '.reverse()', '.slice(1)', '.filter((v) => v !== null)', '.filter(Boolean)', '.concat([null])']);
  const copying = (): Part =>
    dice.pick([
      () => `.map((v, k) => v + k * ${small()})`,
      () => `.filter(${matches()})`,
      () => `.slice(${dice.many(dice.int(0, 2), small).join(', ')})`,
      () => `.toSorted(${order()})`,
      () => '.toReversed()',
      () =>
        `.map((v) => (v > ${small()} ? ${dice.pick(['null', 'undefined'])} : v))${optionalStep()}.map((v) => v ?? 5)`,
      () => code`.concat(${dice.chance(50) ? number() : list(0)})`,
      () => dice.pick(['.flatMap((v) => [v, 1])', '.flatMap((v) => (v > 1 ? [v] : []))']),
      () => `.map((v, at) => ({ v, at })).sort((p, q) => q.v - p.v).map(({ at }) => at)`,
    ])();
  const list = (depth: number): Part =>
    dice.choose<Part>(
      [3, () => code`[${number()}, ${number()}${dice.pick(['', ', 4', ', i, 6'])}]`],
      [1, () => `Array.from({ length: ${dice.pick(['3', 'i % 4'])} }, (_, k) => k + ${small()})`],
      [1, () => code`upTo(${small()})`],
      [1, () => `PRIMES${dice.pick(['.slice()', `.slice(${small()})`, `.filter(${matches()})`])}`],
      [1, () => `Array.from(ints.slice(2 * i, 2 * i + i % 4), (v) => v & 7)`],
      [some() && 5, known],
      [depth > 0 && 8, () => code`${list(depth - 1)}${copying()}`],
      [depth > 0 && 2, () => code`${list(depth - 1)}${inPlace()}`],
      [depth > 0 && 2, () => code`[...${list(depth - 1)}, ${number()}]`],
      [depth > 0 && 1, () => code`add(${list(depth - 1)}, ${small()})`],
      [depth > 0 && 1, () => code`(${test()} ? ${list(0)} : ${list(0)})`],
    );

  const declare = (): Code => {
    const [name, isVariable] = [dice.name('list'), dice.chance(25)];
    const initial = dice.chance(20) ? ': number[] = []' : code` = ${list(2)}`;
    lists.push(name);
    if (isVariable) variables.push(name);
    return code`${isVariable ? 'let' : 'const'} ${name}${initial};`;
  };
  const keep = (): Code => {
    const name = dice.name('kept');
    const text = code`const ${name} = ${number()};`;
    numbers.push(name);
    return text;
  };
  const change = (): Code => {
    const it = known();
    const text = dice.choose<Part>(
      [5, () => code`${it}.${dice.pick(['push', 'push', 'unshift'])}(${number()});`],
      [2, () => `${it}.${dice.pick(['pop', 'shift'])}();`],
      [1, () => code`${it}.push(...${list(0)});`],
      [1, () => `${it}.splice(${dice.many(dice.int(1, 3), small).join(', ')});`],
      [1, () => `${it}.length = Math.min(${it}.length, i % 3);`],
      [2, () => `{ if (${it}.length > 1) ${it}[${dice.pick(['0', '1', 'i & 1'])}] += ${small()}; }`],
      [1, () => `${it}[${it}.length] = ${small()};`],
      [2, () => code`${it}${inPlace()};`],
      [1, () => `${it}.forEach((v, k, all) => { all[k] = v + ${known()}.length; });`],
      [1, () => `{ for (const v of ${it}) if (v === ${dice.int(3, 7)}) ${PLANTED_THROW} }`],
      [variables.length > 0 && 4, () => code`${dice.pick(variables)} = ${list(1)};`],
    );
    return dice.choose(
      [3, () => code`${text}`],
      [2, () => code`if (${test()}) ${text}`],
      [1, () => code`for (let step = 0; step < i % 3; step++) ${text}`],
    );
  };

  const plan = [declare, dice.pick([declare, change]), dice.pick([declare, keep]), change, change, keep];
  const steps = plan.map((make) => optional(make()));
  return { steps, readable: [...lists.map((name) => `digest(${name})`), ...numbers] };
}
