// A newcomer's optional values, strings and tagged unions: made, tested, reassigned and written through.
import { code, optional, type Code, type Part } from '../code.js';
import type { Dice } from '../dice.js';

export const UNION_DECLARATIONS = [
  "type Mode = 'add' | 'keep' | 'drop';",
  "type Item = { kind: 'one'; n: number } | { kind: 'two'; n: number; m: number } | { kind: 'none' };",
  'interface Found { at: number; weight?: number }',
  'function even(n: number) { if (n % 2 === 0) return n; }',
  'const positive = (n: number): number | null => (n > 0 ? n : null);',
  'const found = (n: number): Found | null => (n < 2 ? null : n > 5 ? { at: n, weight: n - 6 } : { at: n });',
  'const orSeven = (n: number | null = 7) => (n === null ? -7 : n);',
  "function worth(item: Item) { switch (item.kind) { case 'one': return item.n; case 'two': return item.n + 20 * item.m; default: return -1; } }",
  "function grow(item: Item, by: number) { if (item.kind === 'two') item.m += by; else if (item.kind !== 'none') item.n += by; }",
];

const TYPES = { number: 'number | null | undefined', found: 'Found | null', mode: 'Mode | undefined', item: 'Item' };
type Kind = keyof typeof TYPES;
const KINDS = Object.keys(TYPES) as Kind[];

/** Some statements, and the integers that can be read after them. */
export function unionSteps(dice: Dice): { steps: Code[]; readable: string[] } {
  const names: Record<Kind, string[]> = { number: [], found: [], mode: [], item: [] };
  const variables: [string, Kind][] = [];
  const known = (kind: Kind) => dice.pick(names[kind]);
  const using = (kind: Kind, ...forms: ((name: string) => Part)[]): [number | false, () => Part] => [
    names[kind].length > 0 && 3,
    () => dice.pick(forms)(known(kind)),
  ];
  const plain = () => dice.pick(['i', '(a & 7)', '(b % 4)', '0', '3']);
  const number = (): Part =>
    dice.choose<Part>(
      [4, plain],
      using(
        'number',
        (it) => `(${it} ?? 9)`,
        (it) => `(${it} || 8)`,
        (it) => `orSeven(${it})`,
      ),
      using(
        'found',
        (it) => `(${it}?.at ?? -1)`,
        (it) => `(${it} ? ${it}.weight ?? 4 : 5)`,
      ),
    );
  const test = (): Part =>
    dice.choose<Part>(
      [4, () => dice.pick(['a > b', 'i % 3 === 0', 'a < 4'])],
      using(
        'number',
        (it) => it,
        (it) => `${it} ${dice.pick(['==', '===', '!=='])} ${dice.pick(['null', 'undefined', '0', known('number')])}`,
      ),
      using(
        'found',
        (it) => `!${it}`,
        (it) => `${it} && ${it}.at > 3`,
      ),
      using(
        'mode',
        (it) => `${it} === 'add'`,
        (it) => `${it} !== ${known('mode')}`,
      ),
      using(
        'item',
        (it) => `${it}.kind === 'two'`,
        (it) => `'n' in ${it}`,
      ),
    );
  const fresh: Record<Kind, (() => Part)[]> = {
    number: [number, () => 'null', () => 'undefined', () => code`even(${number()})`, () => code`positive(${number()})`],
    found: [() => 'null', () => code`found(${number()})`, () => code`({ at: ${number()} })`],
    mode: ["'add'", "'keep'", "'drop'", 'undefined'].map((text) => () => text),
    item: [
      () => "({ kind: 'none' })",
      () => code`({ kind: 'one', n: ${number()} })`,
      () => code`({ kind: 'two', n: ${number()}, m: ${number()} })`,
    ],
  };
  const simple = (kind: Kind): Part =>
    dice.choose<Part>(
      [6, () => dice.pick(fresh[kind])()],
      using(kind, (it) => it),
    );
  const value = (kind: Kind): Part =>
    dice.choose<Part>(
      [2, () => simple(kind)],
      [3, () => code`(${test()} ? ${simple(kind)} : ${simple(kind)})`],
      kind === 'item'
        ? [false, () => '']
        : using(kind, (it) => code`(${it} ${dice.pick(['??', '||', '&&'])} ${simple(kind)})`),
    );

  const declare = (): Code => {
    const [name, kind] = [dice.name('maybe'), dice.pick(KINDS)];
    const [initial, isField] = [value(kind), dice.int(0, 2) === 0];
    const place = isField ? `${name}.it` : name;
    names[kind].push(place);
    variables.push([place, kind]);
    return isField
      ? code`const ${name}: { it: ${TYPES[kind]} } = { it: ${initial} };`
      : code`let ${name}: ${TYPES[kind]} = ${initial};`;
  };
  const change = (): Code => {
    const [place, kind] = dice.pick(variables);
    const text = dice.choose<Part>(
      [6, () => code`${place} ${kind === 'item' ? '=' : dice.pick(['=', '=', '??=', '||='])} ${value(kind)};`],
      using('found', (it) => code`{ if (${it}) ${it}.at += ${number()}; }`),
      using('item', (it) => code`grow(${it}, ${number()});`),
    );
    return dice.choose(
      [2, () => code`${text}`],
      [2, () => code`if (${test()}) ${text}`],
      [1, () => code`for (let k = 0; k < i % 3; k++) ${text}`],
    );
  };

  const steps = [declare, declare, change, dice.pick([declare, change]), change].map((make) => optional(make()));
  const readable = [
    ...names.number.map((it) => `orSeven(${it})`),
    ...names.found.map((it) => `((${it}?.at ?? -1) + 100 * (${it}?.weight ?? 9))`),
    ...names.mode.map((it) => `(${it} === 'add' ? 1 : ${it} === 'keep' ? 2 : ${it} ? 3 : 4)`),
    ...names.item.map((it) => `worth(${it})`),
  ];
  return { steps, readable };
}
