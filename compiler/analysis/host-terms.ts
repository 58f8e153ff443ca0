// Arithmetic that the host does for each run, in doubles, on the words of the run's uniform block and its images' sizes.
import { LAUNCH_SIZE, type ImageParameter, type ShaderVariant } from '../../runtime/core/format.js';
import { cached } from '../ir/collections.js';

export interface Term {
  /** Its value in a typical launch: see `TYPICAL`. */
  readonly typical: number;
  readonly operands: readonly Term[];
  /** JavaScript for it, given that of its operands. */
  readonly spell: (...operands: string[]) => string;
  readonly isConstant: boolean;
  /** It depends on more than the size of the launch. */
  readonly followsArguments: boolean;
  /** It depends on a size or an integer argument. */
  readonly followsIntegers: boolean;
}

/** The first must be at most the second. */
export type Requirement = readonly [Term, Term];

export const holdsTypically = ([a, b]: Requirement): boolean => a.typical <= b.typical;

/** Every size and every argument of a typical launch. What fails even there is not worth asking of a real one. */
const TYPICAL = 32;
const TYPICAL_FLOAT = 2;

const OPERATIONS = {
  plus: [(a, b) => a + b, (a, b) => `(${a} + ${b})`],
  minus: [(a, b) => a - b, (a, b) => `(${a} - ${b})`],
  times: [(a, b) => a * b, (a, b) => `(${a} * ${b})`],
  over: [(a, b) => Math.floor(a / b), (a, b) => `Math.floor(${a} / ${b})`],
  power: [(a, b) => a ** b, (a, b) => `Math.pow(${a}, ${b})`],
  min: [Math.min, (a, b) => `Math.min(${a}, ${b})`],
  max: [Math.max, (a, b) => `Math.max(${a}, ${b})`],
  /** 1 or 0. */
  equals: [(a, b) => +(a === b), (a, b) => `+(${a} === ${b})`],
  /** All the bits that either may have, of numbers that are not negative. */
  bitsOf: [(a, b) => 2 ** (32 - Math.clz32(a | b)) - 1, (a, b) => `(2 ** (32 - Math.clz32(${a} | ${b})) - 1)`],
} satisfies Record<string, [(a: number, b: number) => number, (a: string, b: string) => string]>;

/** Makes terms. Equal ones are one object. */
export class HostTerms {
  private readonly made = new Map<string, Term>();
  private readonly ids = new Map<Term, number>();

  constant(value: number): Term {
    return this.leaf(String(value), value, true);
  }

  /** The word at that byte of the uniform block. */
  word(offset: number, isUnsigned = false): Term {
    const code = isUnsigned ? `(u[${offset / 4}] >>> 0)` : `u[${offset / 4}]`;
    return this.leaf(code, TYPICAL, false, offset >= LAUNCH_SIZE);
  }

  /** The size along an axis of the image that is the parameter at that position. */
  imageSize({ sizeOffset }: ImageParameter, position: number, axis: number): Term {
    return sizeOffset ? this.word(sizeOffset + 4 * axis) : this.leaf(`r[${position}].extent[${axis}]`, TYPICAL, false);
  }

  /** The f32 at that byte. */
  float(offset: number): Term {
    return this.intern(`float ${offset}`, {
      typical: TYPICAL_FLOAT,
      operands: [this.constant(offset)],
      spell: (at) => `new DataView(u.buffer).getFloat32(u.byteOffset + ${at}, true)`,
      isConstant: false,
      followsArguments: true,
      followsIntegers: false,
    });
  }

  /** The same term, where it is known to be smaller than a typical size. */
  typically(term: Term, typical: number): Term {
    return term.isConstant ? term : this.intern(`${typical} for ${this.ids.get(term)}`, { ...term, typical });
  }

  apply(name: keyof typeof OPERATIONS, a: Term, second: Term | number): Term {
    const b = typeof second === 'number' ? this.constant(second) : second;
    const [evaluate, spell] = OPERATIONS[name];
    const typical = evaluate(a.typical, b.typical);
    if (a.isConstant && b.isConstant) return this.constant(typical);
    if (a.isConstant && a.typical === 1 && name === 'power') return a;
    if (a.isConstant && (name === 'plus' || name === 'times')) return this.apply(name, b, a);
    const constant = b.isConstant ? b.typical : undefined;
    if (constant === 0 && name === 'times') return b;
    if (constant === (name === 'plus' || name === 'minus' ? 0 : name === 'times' || name === 'over' ? 1 : NaN))
      return a;
    if (a === b && (name === 'min' || name === 'max')) return a;
    return this.intern(`${name} ${this.ids.get(a)} ${this.ids.get(b)}`, {
      typical,
      operands: [a, b],
      spell,
      isConstant: false,
      followsArguments: a.followsArguments || b.followsArguments,
      followsIntegers: a.followsIntegers || b.followsIntegers,
    });
  }

  private leaf(code: string, typical: number, isConstant: boolean, followsArguments = !isConstant): Term {
    const followsIntegers = !isConstant;
    return this.intern(code, {
      typical,
      operands: [],
      spell: () => code,
      isConstant,
      followsArguments,
      followsIntegers,
    });
  }

  private intern(key: string, term: Term): Term {
    return cached(this.made, key, () => (this.ids.set(term, this.ids.size), term));
  }
}

/** Those of the variant whose workgroups cover so many threads. */
export interface OwnRequirements {
  readonly covered: ShaderVariant['threadsPerWorkgroup'];
  readonly requirements: readonly Requirement[];
}

/** A dispatch that the host works out has rows of so many workgroups. */
export const FLAT_ROW = 1024;

/** The source of `WgslProgram.isUsual`, or with a number of `workgroups` that of `ShaderVariant.isUsual`. */
export function testScript(
  requirements: readonly Requirement[],
  own: readonly OwnRequirements[],
  workgroups?: Term,
): string {
  const names = new Map<Term, string>();
  const definitions: string[] = [];
  const nameOf = (term: Term): string => {
    if (term.operands.length === 0) return term.spell();
    if (!names.has(term)) {
      const code = term.spell(...term.operands.map(nameOf));
      names.set(term, `t${names.size}`);
      definitions.push(`${names.get(term)} = ${code}`);
    }
    return names.get(term)!;
  };
  const isOpen = ([a, b]: Requirement): boolean => a !== b && !(a.isConstant && b.isConstant && a.typical <= b.typical);
  const testsOf = (list: readonly Requirement[]): string[] => [
    ...new Set(list.filter(isOpen).map(([a, b]) => `${nameOf(a)} <= ${nameOf(b)}`)),
  ];
  const tests = testsOf(requirements);
  for (const each of own) {
    const isOther = each.covered.flatMap((count, axis) => (typeof count === 'number' ? `c[${axis}] !== ${count}` : []));
    const ownTests = testsOf(each.requirements);
    if (ownTests.length > 0) tests.push(`(${[...isOther, ownTests.join(' && ')].join(' || ')})`);
  }
  if (workgroups)
    tests.push(
      `!!w.splice(0, 3, Math.min(${nameOf(workgroups)}, ${FLAT_ROW}), Math.ceil(${nameOf(workgroups)} / ${FLAT_ROW}), 1)`,
    );
  const body = `${definitions.length > 0 ? `const ${definitions.join(', ')}; ` : ''}return ${[...new Set(tests)].join(' && ')};`;
  return `(u, c${workgroups ? ', r, w' : body.includes('r[') ? ', r' : ''}) => { ${body} }`;
}
