import { LAUNCH_OFFSETS, type KernelInterface, type Parameter } from '../../../runtime/core/format.js';
import type { Func, InputName, Kernel, Label, Variable } from '../../ir/nodes.js';
import { Namer } from '../namer.js';
import type { Frame } from './calls.js';
import { bare, Code } from './code.js';
import type { Address } from './memory.js';
import type { Probes } from './probes.js';
import { decisiveValues } from './rounding.js';
import { constant, named, type Scalar } from './scalars.js';

const RESERVED = new Set(
  `abstract arguments as async await break case catch class const continue debugger declare default delete do else enum
  eval export extends false finally for function global if implements import in instanceof interface let module namespace
  new null of package private protected public require return satisfies static super switch this throw true try type
  typeof undefined using var void while with yield globalThis run checker uniforms`.split(/\s+/),
);

/** The standard globals start with a capital. */
const isReserved = (name: string): boolean => RESERVED.has(name) || /^[A-Z]/.test(name);

const GLOBALS = /\b(Math|Infinity|NaN|ArrayBuffer|DataView|(?:Int|Uint|Float)\d+Array)\b/g;

/** How to print the jumps to a label. */
export interface JumpTarget {
  break(): string;
  continue?(): string;
}

/** One script while it is being printed. */
export class Unit {
  readonly names = new Namer({ isReserved, unicode: true });
  /** Runs once, when the program is loaded: helpers, tables and scratch memory. */
  readonly outer: Code;
  /** Starts each run: views of its buffers, and its uniforms. */
  readonly setup: Code;
  /** Where the next line goes. */
  code: Code;

  /** Each variable is either in JavaScript variables or in a typed array. */
  readonly registers = new Map<Variable, readonly Scalar[]>();
  readonly addresses = new Map<Variable, Address>();
  readonly inputs = new Map<InputName, () => readonly Scalar[]>();
  readonly targets = new Map<Label, JumpTarget>();
  readonly frames = new Map<Func, Frame>();
  /** The values that are rounded where they are declared. */
  readonly decisive: ReadonlySet<Variable>;
  /** Present in checked code. */
  probes?: Probes;
  private readonly declared = new Map<string, string>();

  constructor(
    readonly kernel: Kernel,
    /** The kernel before any pass. */
    readonly source: Kernel,
    readonly described: KernelInterface,
    /** The threads' variables that are indexed at run time. */
    readonly indexed: ReadonlySet<Variable>,
    /** Whether every f32 operation rounds. */
    readonly roundsEveryStep: boolean,
  ) {
    [this.outer, this.setup, this.code] = [0, 1, 2].map(() => new Code(kernel.span));
    this.decisive = decisiveValues(kernel);
    const launch = (name: string, offset: number) => (): Scalar[] =>
      [...'xyz'].map((axis, k) => named(this.perRun(`${name}_${axis}`, `uniforms[${offset / 4 + k}]`)));
    this.inputs.set('threadCount', launch('threadCount', LAUNCH_OFFSETS.threads));
    this.inputs.set('numWorkgroups', launch('numWorkgroups', LAUNCH_OFFSETS.workgroups));
    this.inputs.set('workgroupSize', () => kernel.workgroupSize!.map((side) => constant('i32', side)));
  }

  /** Once all is printed: the lines that start the script. The module around it might hide a standard global. */
  printOuter(out: Code): void {
    const sections = [this.outer, this.setup, this.code];
    const globals = new Set(sections.flatMap((section) => section.toScript().code.match(GLOBALS) ?? []));
    if (globals.size > 0) out.line(`const { ${[...globals].join(', ')} } = globalThis;`);
    out.append(this.outer);
  }

  input(name: InputName): readonly Scalar[] {
    return this.inputs.get(name)!();
  }

  parameter(variable: Variable): Parameter {
    return this.described.parameters[this.kernel.parameters.indexOf(variable)];
  }

  /** The buffer's range or the image that a run was given. */
  resource(variable: Variable): string {
    return this.perRun(`${variable.name}_argument`, `run.resources[${this.kernel.parameters.indexOf(variable)}]`);
  }

  /** Names a value that is worked out once, when the program is loaded. */
  once(name: string, source: string): string {
    return this.declareIn(this.outer, name, source);
  }

  /** Names a value that is worked out at the start of each run. */
  perRun(name: string, source: string): string {
    return this.declareIn(this.setup, name, source);
  }

  private declareIn(section: Code, wanted: string, source: string): string {
    const known = this.declared.get(source);
    if (known) return known;
    const name = this.names.fresh(wanted);
    this.declared.set(source, name);
    section.line(`const ${name} = ${bare(source)};`);
    return name;
  }

  declare(keyword: 'const' | 'let', wanted: string, source: string): string {
    const name = this.names.fresh(wanted);
    this.code.line(`${keyword} ${name} = ${bare(source)};`);
    return name;
  }

  /** Works the scalar out here, so that it may be used many times. */
  hold(scalar: Scalar, wanted = 't'): Scalar {
    return scalar.simple ? scalar : this.copy(scalar, wanted);
  }

  /** Like `hold`, but it also keeps its value when a variable changes. */
  copy(scalar: Scalar, wanted = 't'): Scalar {
    return { ...scalar, code: this.declare('const', wanted, scalar.code), simple: true };
  }

  /** Gives the lines that `print` writes, which go nowhere yet, and its result. */
  capture<T>(print: () => T): [Code, T] {
    const outer = this.code;
    const inner = (this.code = new Code(outer.span));
    const result = print();
    this.code = outer;
    return [inner, result];
  }

  /** Runs what `print` writes only if all the conditions hold. */
  guarded(conditions: readonly string[], print: () => void): void {
    if (conditions.length === 0) print();
    else this.code.block(`if (${conditions.join(' && ')})`, print);
  }
}
