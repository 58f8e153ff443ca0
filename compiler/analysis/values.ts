// Value numbering: expressions that must be equal get the same `Value`, whatever names they go through.
import { cached } from '../ir/collections.js';
import type { Block, Expr, Variable } from '../ir/nodes.js';
import { isInteger, memberType, typeKey, type Type } from '../ir/types.js';
import { operandsOf, walkStatements } from '../ir/walk.js';
import { narrowAt } from '../memory/narrow.js';

export interface Value {
  readonly id: number;
  readonly type: Type;
  /** A literal's number, an operator, a builtin's or input's name, `.0` for a first component, a narrow type, or an expression's kind. */
  readonly operation: string | number;
  readonly operands: readonly Value[];
  /** Made only of literals, inputs, lengths and uniforms: cheap, safe to work out early, and the same all through a thread. */
  readonly isInvariant: boolean;
}

const BY_COMPONENT: readonly Value['operation'][] = ['+', '-', '*', 'min', 'max', 'clamp', 'convert'];
/** How far a component is traced through such operations on vectors. */
const DEEPEST_COMPONENT = 4;

const keyOf = (type: Type, operation: Value['operation'], operands: readonly Value[]): string =>
  `${typeKey(type)} ${operation} ${operands.map(({ id }) => id).join()}`;

export class Values {
  private count = 0;
  private readonly made = new Map<string, Value>();
  private readonly tokens = new Map<object, Value>();
  /** What each immutable variable holds. A caller that follows assignments may keep locals here too. */
  readonly bindings = new Map<Variable, Value>();

  /** With every `let` of the block bound. */
  static of(block: Block): Values {
    const values = new Values();
    walkStatements(block, (statement) => {
      if (statement.kind === 'let') values.bindings.set(statement.variable, values.of(statement.value));
    });
    return values;
  }

  /** A value that equals no other. */
  unknown(type: Type): Value {
    return { id: this.count++, type, operation: 'unknown', operands: [], isInvariant: false };
  }

  of(expr: Expr): Value {
    return this.combine(
      expr,
      operandsOf(expr).map((operand) => this.of(operand)),
    );
  }

  /** The value of an expression, given those of its operands. */
  combine(expr: Expr, operands: readonly Value[]): Value {
    const { type } = expr;
    switch (expr.kind) {
      case 'literal':
        if (typeof expr.value === 'bigint') return this.make(type, `${expr.value}n`, []);
        return this.make(type, Object.is(expr.value, -0) ? '-0' : Number(expr.value), []);
      case 'load': {
        const { root, path } = expr.place;
        const whole = this.contentsOf(root);
        if (path.length === 0) return whole;
        const steps = path.map((step) => (step.kind === 'field' ? step.field : '[]')).join();
        const loaded = this.make(type, `load ${steps}`, [whole, ...operands], operands.length === 0);
        const narrow = narrowAt(expr.place);
        return narrow ? this.make(type, narrow, [loaded]) : loaded;
      }
      case 'length':
        return expr.isStart
          ? this.make(type, 'start', [this.token(expr.buffer, type)])
          : this.lengthOf(expr.buffer, type);
      case 'imageSize':
        return this.make(type, expr.kind, [this.token(expr.image, type)]);
      case 'input':
      case 'builtin':
        return this.make(type, expr.name, operands);
      case 'unary':
      case 'binary':
        return this.make(type, expr.operator, operands);
      case 'member':
        return this.make(type, `member ${expr.index}`, operands);
      case 'swizzle': {
        const parts = expr.components.map((k) => this.component(operands[0], k));
        return parts.length === 1 ? parts[0] : this.make(type, 'construct', parts);
      }
      case 'call':
        return this.make(type, expr.kind, [this.token(expr.callee, type), ...operands], false);
      case 'imageLoad':
        return this.unknown(type);
      default:
        return this.make(type, expr.kind, operands);
    }
  }

  /** The value of an operation whose result has its first operand's type, if some expression has had it. */
  find(operation: Value['operation'], operands: readonly Value[]): Value | undefined {
    return this.made.get(keyOf(operands[0].type, operation, operands));
  }

  lengthOf(buffer: Variable, type: Type): Value {
    return this.make(type, 'length', [this.token(buffer.columnOf ?? buffer, type)]);
  }

  private contentsOf(variable: Variable): Value {
    const bound = this.bindings.get(variable);
    if (bound) return bound;
    const { space, type } = variable;
    if (space === 'uniform' || space === 'constant') return this.token(variable, type);
    const value = this.unknown(type);
    if (space === 'value') this.bindings.set(variable, value);
    return value;
  }

  component(vector: Value, k: number, depth = DEEPEST_COMPONENT): Value {
    const { operation, operands, type } = vector;
    if (operation === 'construct' && operands.every((part) => part.type.kind === 'scalar')) {
      return operands[operands.length === 1 ? 0 : k];
    }
    const isOfIntegers = (each: Value): boolean => each.type.kind === 'vector' && isInteger(each.type.scalar);
    if (depth > 0 && BY_COMPONENT.includes(operation) && [vector, ...operands].every(isOfIntegers)) {
      return this.make(
        memberType(type),
        operation,
        operands.map((operand) => this.component(operand, k, depth - 1)),
      );
    }
    return this.make(memberType(type), `.${k}`, [vector]);
  }

  private token(thing: object, type: Type): Value {
    return cached(this.tokens, thing, () => ({ ...this.unknown(type), isInvariant: true }));
  }

  private make(type: Type, operation: string | number, operands: readonly Value[], mayBeInvariant = true): Value {
    const key = keyOf(type, operation, operands);
    const isInvariant = mayBeInvariant && operands.every((operand) => operand.isInvariant);
    return cached(this.made, key, () => ({ id: this.count++, type, operation, operands, isInvariant }));
  }
}
