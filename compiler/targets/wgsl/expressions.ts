import type { Access } from '../../../runtime/core/format.js';
import type { Call } from '../../builtins/builtin.js';
import { spellBuiltin } from '../../builtins/index.js';
import { int } from '../../ir/arithmetic.js';
import { isComparison, member, splitLevel, swizzle } from '../../ir/build.js';
import type { BinaryOperator, Expr, ExprOf, InputName, Place, Variable } from '../../ir/nodes.js';
import { memberType, scalarOf, type ImageType, type Type } from '../../ir/types.js';
import type { Namer } from '../namer.js';
import { swizzleText } from '../text.js';
import { literalText } from './literals.js';
import type { LoopMarks } from './loop-marks.js';
import type { TypePrinter } from './types.js';

/** WGSL's names for the inputs that are left after the launch prologue. All are unsigned. */
export const HARDWARE_INPUTS: Partial<Record<InputName, string>> = {
  globalId: 'global_invocation_id',
  workgroupId: 'workgroup_id',
  numWorkgroups: 'num_workgroups',
  localId: 'local_invocation_id',
  localIndex: 'local_invocation_index',
  subgroupSize: 'subgroup_size',
  subgroupInvocationId: 'subgroup_invocation_id',
};

const PRODUCTS: readonly BinaryOperator[] = ['*', '/', '%'];
const ARITHMETIC: readonly BinaryOperator[] = [...PRODUCTS, '+', '-'];

/** WGSL has no precedence at all between many operators, and wants parentheses there. */
function bindsTighter(inner: BinaryOperator, outer: BinaryOperator, isLeft: boolean): boolean {
  if (PRODUCTS.includes(outer)) return isLeft && PRODUCTS.includes(inner);
  if (ARITHMETIC.includes(outer)) return (isLeft ? ARITHMETIC : PRODUCTS).includes(inner);
  if (isComparison(outer)) return ARITHMETIC.includes(inner);
  if (outer === '<<' || outer === '>>') return false;
  return (isLeft && inner === outer) || ((outer === '&&' || outer === '||') && isComparison(inner));
}

/** The scalar that a vector is filled with, or else the expression itself. */
export const withoutSplat = (expr: Expr): Expr =>
  expr.kind === 'construct' && expr.type.kind === 'vector' && expr.parts.length === 1 ? expr.parts[0] : expr;

/** Arithmetic takes a scalar beside a vector as it is. */
export const operandsAsWritten = ({ operator, left, right }: ExprOf<'binary'>): [Expr, Expr] => {
  if (!ARITHMETIC.includes(operator) || left.type.kind !== 'vector' || right.type.kind !== 'vector')
    return [left, right];
  return withoutSplat(right) !== right ? [left, withoutSplat(right)] : [withoutSplat(left), right];
};

/** One whose magnitude an i32 holds. */
const isNegativeInteger = (expr: Expr): expr is ExprOf<'literal'> =>
  expr.kind === 'literal' && scalarOf(expr.type) === 'i32' && Number(expr.value) < 0 && Number(expr.value) > -(2 ** 31);

export class ExpressionPrinter {
  marks?: LoopMarks;

  constructor(
    readonly names: Namer,
    readonly types: TypePrinter,
    private readonly accesses: ReadonlyMap<Variable, Access>,
  ) {}

  name(variable: Variable): string {
    return this.names.name(variable, variable.name);
  }

  text(expr: Expr): string {
    const hardware = this.unsignedInput(expr);
    if (hardware) return `${this.types.text(expr.type)}(${hardware})`;
    switch (expr.kind) {
      case 'literal':
        return literalText(scalarOf(expr.type), expr.value as number | boolean);
      case 'zero':
        return expr.type.kind === 'scalar' && expr.type.scalar === 'bool' ? 'false' : `${this.types.text(expr.type)}()`;
      case 'load':
        return this.place(expr.place);
      case 'length':
        return `i32(arrayLength(&${this.name(expr.buffer)}))`;
      case 'input':
        throw new Error(`WGSL has no input ${expr.name}`);
      case 'construct':
        return `${this.types.text(expr.type)}(${this.list(expr.parts)})`;
      case 'member':
        return this.primary(expr.of) + this.member(expr.of.type, expr.index);
      case 'swizzle':
        return this.primary(expr.of) + swizzleText(expr.components);
      case 'unary':
        return expr.operator + this.primary(expr.operand);
      case 'binary': {
        const [left, right] = operandsAsWritten(expr);
        if (expr.operator === '+' && isNegativeInteger(right))
          return this.text({ ...expr, operator: '-', right: int(-Number(right.value)) });
        return `${this.operand(left, expr.operator, true)} ${expr.operator} ${this.operand(right, expr.operator, false)}`;
      }
      case 'select':
        return `select(${this.list([expr.ifFalse, expr.ifTrue, expr.condition])})`;
      case 'convert':
        return (
          (scalarOf(expr.type) === 'u32' && this.unsignedInput(expr.operand)) ||
          `${this.types.text(expr.type)}(${this.text(expr.operand)})`
        );
      case 'builtin':
        return this.builtin(expr);
      case 'call':
        return `${this.names.name(expr.callee, expr.callee.name)}(${this.list(expr.args)})`;
      case 'imageLoad': {
        const { sampler } = expr.image;
        if (sampler)
          return `textureSampleLevel(${this.name(sampler.texture)}, ${this.name(expr.image)}, ${this.text(expr.at)}, 0.0)`;
        const [position, level] = splitLevel(expr.image, expr.at);
        const last = this.accesses.get(expr.image) === 'read' ? `, ${level ? this.text(level) : 0}` : '';
        return `textureLoad(${this.texelAt(expr.image, position)}${last})`;
      }
      case 'imageSize': {
        const name = this.name(expr.image);
        const size = (expr.image.type as ImageType).layers
          ? `vec3u(textureDimensions(${name}), textureNumLayers(${name}))`
          : `textureDimensions(${name})`;
        return `${this.types.text(expr.type)}(${size})`;
      }
    }
  }

  /** The first arguments of a load or a store. A layer is one of its own. */
  texelAt(image: Variable, at: Expr): string {
    const parts = (image.type as ImageType).layers ? [swizzle(at, [0, 1]), member(at, 2)] : [at];
    return `${this.name(image)}, ${this.list(parts)}`;
  }

  builtin(call: Call): string {
    const args = call.args.map((arg) => (call.args.length > 1 ? this.beforeComma(arg) : this.text(arg)));
    return spellBuiltin('wgsl', call, args);
  }

  list(exprs: readonly Expr[]): string {
    return exprs.map((expr, k) => (k < exprs.length - 1 ? this.beforeComma(expr) : this.text(expr))).join(', ');
  }

  place({ root, path }: Place): string {
    let { type } = root;
    let text = this.name(root);
    for (const step of path) {
      const mark = step.kind === 'index' && root.space === 'local' ? this.marks?.commentFor(step.index, type) : '';
      text += step.kind === 'field' ? this.member(type, step.field) : `[${this.text(step.index)}${mark ?? ''}]`;
      type = memberType(type, step.kind === 'field' ? step.field : 0);
    }
    return text;
  }

  /** Fit to stand before a `.` or behind a unary operator. */
  primary(expr: Expr): string {
    const text = this.text(expr);
    return expr.kind === 'binary' || /^[-!~]/.test(text) ? `(${text})` : text;
  }

  /** `a < b, c > d` would be read as a template list. */
  private beforeComma(expr: Expr): string {
    return expr.kind === 'binary' && ['<', '&&', '||'].includes(expr.operator) ? this.primary(expr) : this.text(expr);
  }

  private operand(expr: Expr, outer: BinaryOperator, isLeft: boolean): string {
    return expr.kind === 'binary' && !bindsTighter(expr.operator, outer, isLeft) ? this.primary(expr) : this.text(expr);
  }

  private member(of: Type, index: number): string {
    return of.kind === 'struct' ? `.${this.types.field(of, index)}` : `[${index}]`;
  }

  /** The hardware's own value, if the expression is an input or some components of one. */
  private unsignedInput(expr: Expr): string | undefined {
    const input = expr.kind === 'swizzle' ? expr.of : expr;
    const builtin = input.kind === 'input' ? HARDWARE_INPUTS[input.name] : undefined;
    if (!builtin) return undefined;
    return this.names.name(builtin, builtin) + (expr.kind === 'swizzle' ? swizzleText(expr.components) : '');
  }
}
