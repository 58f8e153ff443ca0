// Prints the part of the IR that all GLSL versions share. How a shader reaches memory and its inputs is up to the hooks.
import type { GlslDialect } from '../../builtins/index.js';
import type { Block, Expr, Func, Kernel, Place, Statement, Variable } from '../../ir/nodes.js';
import type { StructType, Type } from '../../ir/types.js';
import { stepsOf } from '../../ir/walk.js';
import { printExpr, type Printed } from './expressions.js';
import { Names } from './names.js';
import { statementLines } from './statements.js';
import { braced, call, paragraphs } from '../text.js';
import { ROW_FIELD, Types } from './types.js';
import { constantText } from './constants.js';

/** Each is asked first about every node, and answers `undefined` to have it printed as usual. */
export interface Hooks {
  /** The text must need no parentheses. */
  expr?(expr: Expr): string | undefined;
  statement?(statement: Statement): string[] | undefined;
}

export const PRECISIONS = ['precision highp float;', 'precision highp int;'];
const VERSIONS: Record<GlslDialect, string> = { '430': '430 core', '310es': '310 es', '300es': '300 es' };

/**
 * Takes IR whose indices are all in range, and that has been through `lastPasses`.
 * Every name that it hands out ends in an underscore; it keeps `widened` for itself.
 */
export class GlslPrinter {
  /** True while the initialiser of a `const` is being printed. */
  inConstant = false;
  private readonly types: Types;
  private readonly helpers = new Set<string>();
  private readonly functions = new Map<Func, string[]>();

  constructor(
    readonly dialect: GlslDialect,
    private readonly hooks: Hooks = {},
    private readonly names = new Names(),
  ) {
    this.types = new Types(dialect, this.names);
  }

  type(type: Type): string {
    return this.types.spell(type);
  }

  declare(type: Type, name: string): string {
    return this.types.declare(type, name);
  }

  name(variable: Variable): string {
    return this.names[variable.space === 'constant' ? 'ofGlobal' : 'of'](variable, variable.name);
  }

  expr(expr: Expr): string {
    return this.print(expr).text;
  }

  /** An expression, in parentheses if an operator next to it could bind tighter. */
  operand(expr: Expr): string {
    const { text, loose } = this.print(expr);
    return loose ? `(${text})` : text;
  }

  place(place: Place): string {
    const { formula } = place.root;
    if (formula !== undefined) return call(this.type(place.type), [constantText(formula)]);
    return stepsOf(place).reduce(
      (text, [step, outer]) => this.member(outer, text, step.kind === 'field' ? step.field : this.expr(step.index)),
      this.name(place.root),
    );
  }

  /** A field, element, column or component of the printed value `of`. */
  member(type: Type, of: string, index: number | string): string {
    if (type.kind === 'struct') return `${of}.${this.types.field(type, Number(index))}`;
    return this.types.rowOf(type) ? `${of}[${index}].${ROW_FIELD}` : `${of}[${index}]`;
  }

  construct(type: Type, parts: readonly string[]): string {
    const row = this.types.rowOf(type);
    return call(this.type(type), row ? parts.map((part) => call(row, [part])) : parts);
  }

  block(block: Block): string[] {
    return block.flatMap((statement) => this.hooks.statement?.(statement) ?? statementLines(this, statement));
  }

  /** Declares a function once, given all its text, and returns its name. */
  readonly helper = (name: string, source: string): string => (this.helpers.add(source), name);

  /** Declares a function of the kernel on its first use, and returns its name. */
  functionName(func: Func): string {
    const name = this.names.ofGlobal(func, func.name);
    if (!this.functions.has(func)) {
      const parameters = func.parameters.map((parameter) => this.declare(parameter.type, this.name(parameter)));
      this.functions.set(func, braced(`${this.type(func.returns)} ${call(name, parameters)}`, this.block(func.body)));
    }
    return name;
  }

  header(): string[] {
    const version = `#version ${VERSIONS[this.dialect]}`;
    return this.dialect === '430' ? [version] : [version, ...PRECISIONS];
  }

  /** The block `Uniforms`, for a variable whose struct type has the same layout in std140. */
  uniformBlock(variable: Variable, qualifiers = 'std140'): string[] {
    const members = this.types.members(variable.type as StructType);
    return braced(`layout(${qualifiers}) uniform Uniforms`, members, ` ${this.name(variable)};`);
  }

  /** The structs, constants and functions that all that was printed so far needs. They go before it. */
  declarations({ constants }: Pick<Kernel, 'constants'>): string[] {
    this.inConstant = true;
    const tables = constants.map(
      ({ variable, value }) => `const ${this.declare(variable.type, this.name(variable))} = ${this.expr(value)};`,
    );
    this.inConstant = false;
    const helpers = [...this.helpers].map((source) => [source]);
    return paragraphs([...this.types.declarations, tables, ...helpers, ...this.functions.values()]);
  }

  private print(expr: Expr): Printed {
    const text = this.hooks.expr?.(expr);
    return text === undefined ? printExpr(this, expr) : { text };
  }
}
