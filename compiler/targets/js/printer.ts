// Prints a kernel that `toScalarCode` has lowered.
import type { KernelInterface } from '../../../runtime/core/format.js';
import type { Kernel, Variable } from '../../ir/nodes.js';
import { calledFunctions } from '../../ir/walk.js';
import type { CheckSites } from '../../passes/lower/cpu/probe-accesses.js';
import { Namer } from '../namer.js';
import { printTables } from './arrays.js';
import { Code } from './code.js';
import { printBody } from './statements.js';

const RESERVED = new Set(
  `abstract arguments as async await break case catch class const continue debugger declare default delete do else enum
  eval export extends false finally for function global if implements import in instanceof interface let module namespace
  new null of package private protected public require return satisfies static super switch this throw true try type
  typeof undefined using var void while with yield globalThis run checker uniforms threadOrder evaluate$`.split(/\s+/),
);

/** The standard globals start with a capital. */
const isReserved = (name: string): boolean => RESERVED.has(name) || /^[A-Z]/.test(name);

const GLOBALS = /\b(Math|Infinity|NaN|ArrayBuffer|(?:Int|Uint|Float)\d+Array)\b/g;

export class JsPrinter {
  readonly names = new Namer({ isReserved, unicode: true });
  /** Runs once, when the program is loaded: helpers, tables and static memory. */
  readonly onLoad: Code;
  /** Starts each run: views of its buffers, and their lengths. */
  private readonly onRun: Code;
  private readonly functions: Code;
  /** Where the next line goes. */
  code: Code;
  private readonly declared = new Map<string | Variable, string>();

  constructor(
    readonly kernel: Kernel,
    readonly described: KernelInterface,
    private readonly sites?: CheckSites,
  ) {
    [this.onLoad, this.onRun, this.functions] = [0, 1, 2].map(() => new Code(kernel.span));
    this.code = this.functions;
    printTables(this);
    for (const func of kernel.callsNothing ? [] : calledFunctions(kernel.body)) {
      this.code.span = func.span;
      this.code.block(`function ${this.nameOf(func)}()`, () => printBody(this, func.body));
    }
    this.code = new Code(kernel.span);
    printBody(this, kernel.body);
  }

  /** The module around the script might hide a standard global. */
  appendLoad(out: Code): void {
    const sections = [this.onLoad, this.functions, this.onRun, this.code];
    const globals = new Set(sections.flatMap(({ text }) => text.match(GLOBALS) ?? []));
    if (globals.size > 0) out.line(`const { ${[...globals].join(', ')} } = globalThis;`);
    out.append(this.onLoad);
    out.append(this.functions);
  }

  appendRun(out: Code): void {
    out.append(this.onRun);
    out.append(this.code);
  }

  nameOf(thing: { readonly name: string }): string {
    return this.names.name(thing, thing.name);
  }

  /** The checker's number for the place in the source that is being printed. */
  checkSite(): number {
    return this.sites!.numberOf(this.code.span);
  }

  /** The buffer's range or the image that a run was given. */
  resource(parameter: Variable): string {
    return this.perRun(`${parameter.name}_argument`, `run.resources[${this.kernel.parameters.indexOf(parameter)}]`);
  }

  /** Names a value that is worked out once, when the program is loaded. One `key` gets one name. */
  once(wanted: string, source: string, key: string | Variable = source, section = this.onLoad): string {
    if (!this.declared.has(key)) {
      this.declared.set(key, this.names.fresh(wanted));
      section.line(`const ${this.declared.get(key)} = ${source};`);
    }
    return this.declared.get(key)!;
  }

  /** Names a value that is worked out at the start of each run. */
  perRun(wanted: string, source: string): string {
    return this.once(wanted, source, source, this.onRun);
  }
}
