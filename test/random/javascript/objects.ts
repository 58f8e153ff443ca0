// A newcomer's instances and vectors: shared, chosen at run time, kept in one another, and written through any name.
import { code, optional, type Code, type Part } from '../code.js';
import type { Dice } from '../dice.js';

export const CLASS_DECLARATIONS = [
  `class Cell {
  #visits = 0;
  constructor(public n = 0, public at = vec3i(1, 2, 3)) {}
  get total() { return this.n + this.at.y + this.#visits; }
  set total(to: number) { this.n = to - this.at.y; }
  bump(by: number) { this.#visits += 1; if (by < 0) return this; this.n += by; return this; }
  lift(by: number) { this.at.y += by; }
  plus(other: Cell) { return new Cell(this.n + other.n, this.at.add(other.at)); }
}`,
  'class Heavy extends Cell { extra = 2; bump(by: number) { this.extra += 1; return super.bump(by + this.extra); } }',
  `class Pair {
  constructor(public left: Cell, public right = new Cell(7)) {}
  swap() { const old = this.left; this.left = this.right; this.right = old; }
}`,
  'function larger(one: Cell, other: Cell) { if (one.n > other.n) return one; return other; }',
  'function nudge(v: vec3i, by: number) { v.x += by; return v; }',
];

interface Name {
  readonly text: string;
  readonly writable?: boolean;
}

/** Some statements, and the integers that can be read after them. */
export function objectSteps(dice: Dice): { steps: Code[]; readable: string[] } {
  const [cells, vectors, pairs]: Name[][] = [[], [], []];
  const number = (): Part => dice.pick(['i', '(a & 15)', '(b % 8)', '1', '5']);
  const test = (): Part => dice.pick(['a > b', 'i % 3 === 0', 'a < 4', 'true']);
  const known = (names: Name[]) => dice.pick(names).text;
  const newVector = () => code`vec3i(${number()}, ${number()}, 4)`;

  const vector = (): Part =>
    dice.choose<Part>(
      [2, newVector],
      [vectors.length > 0 && 6, () => known(vectors)],
      [vectors.length > 0 && 2, () => `${known(vectors)}.add(0)`],
      [vectors.length > 0 && 1, () => `nudge(${known(vectors)}, 2)`],
      [vectors.length > 0 && 1, () => code`(${test()} ? ${known(vectors)} : ${known(vectors)})`],
    );
  const cell = (): Part =>
    dice.choose<Part>(
      [2, () => code`new ${dice.pick(['Cell', 'Cell', 'Cell', 'Heavy'])}(${number()})`],
      [1, () => code`new Cell(${number()}, ${vector()})`],
      [cells.length > 0 && 6, () => known(cells)],
      [cells.length > 0 && 1, () => code`${known(cells)}.bump(${number()})`],
      [cells.length > 0 && 2, () => `${known(cells)}.plus(${known(cells)})`],
      [cells.length > 0 && 1, () => `larger(${known(cells)}, ${known(cells)})`],
      [cells.length > 0 && 1, () => code`(${test()} ? ${known(cells)} : ${known(cells)})`],
    );

  const declare = (): Code => {
    const name = dice.name('thing');
    const made = (keyword: string, value: Part, places: string[], writable: boolean, areCells = true): Code => {
      (areCells ? cells : vectors).push(...places.map((text) => ({ text, writable })));
      if (areCells) vectors.push(...places.map((place) => ({ text: `${place}.at`, writable: true })));
      return code`${keyword} ${name} = ${value};`;
    };
    const pair = (): Code => {
      pairs.push({ text: name });
      return made('const', code`new Pair(${cell()}, ${cell()})`, [`${name}.left`, `${name}.right`], true);
    };
    return dice.choose(
      [5, () => made('const', cell(), [name], false)],
      [1, () => made('let', cell(), [name], true)],
      [3, pair],
      [
        1,
        () =>
          made('const', code`[${cell()}, ${cell()}]`, [`${name}[0]`, `${name}[${dice.pick(['1', 'i & 1'])}]`], true),
      ],
      [1, () => made('const', code`{ cell: ${cell()} }`, [`${name}.cell`], true)],
      [3, () => made('const', vector(), [name], false, false)],
      [1, () => made('let', vector(), [name], true, false)],
    );
  };

  const change = (): Code => {
    const [cellSlots, vectorSlots] = [cells, vectors].map((names) => names.filter(({ writable }) => writable));
    const operator = dice.pick(['=', '+=']);
    const text = dice.choose(
      [cells.length > 0 && 3, () => code`${known(cells)}.${dice.pick(['n', 'total'])} ${operator} ${number()};`],
      [cells.length > 0 && 3, () => code`${known(cells)}.${dice.pick(['bump', 'bump', 'lift'])}(${number()});`],
      [3, () => code`${known(vectors)}${dice.pick(['.x', '.y', '[i % 3]'])} ${operator} ${number()};`],
      [1, () => code`nudge(${known(vectors)}, 3);`],
      [cellSlots.length > 0 && 2, () => code`${known(cellSlots)} = ${cell()};`],
      [vectorSlots.length > 0 && 1, () => code`${known(vectorSlots)} = ${vector()};`],
      [pairs.length > 0 && 1, () => code`${known(pairs)}.swap();`],
    );
    return dice.choose(
      [3, () => text],
      [1, () => code`if (${test()}) ${text}`],
      [1, () => code`for (let k = 0; k < i % 3; k++) ${text}`],
    );
  };

  const plan = [declare, declare, dice.pick([declare, change]), dice.pick([declare, change]), change, change];
  const steps = plan.map((make) => optional(make()));
  const readable = [
    ...cells.map(({ text }) => `${text}.total`),
    ...vectors.map(({ text }) => `dot(${text}, vec3i(1, 10, 100))`),
  ];
  return { steps, readable };
}
