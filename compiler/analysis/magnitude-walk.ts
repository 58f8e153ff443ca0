// Follows magnitudes through a kernel's variables, loops and calls.
import type { KernelInterface } from '../../runtime/core/format.js';
import { literalOf } from '../builtins/forms.js';
import { upTo } from '../ir/collections.js';
import type { Block, Expr, ExprOf, Kernel, Place, Statement, StatementOf, Variable } from '../ir/nodes.js';
import { isInteger, scalarOf } from '../ir/types.js';
import {
  assignedIn,
  blocksOf,
  collect,
  declaredIn,
  expressionsOf,
  fallsThrough,
  isLoop,
  operandsOf,
} from '../ir/walk.js';
import { FloatLimits, isClamping, variableOf } from './float-limits.js';
import type { Requirement } from './host-terms.js';
import type { Limits, Magnitude, Magnitudes } from './magnitudes.js';

type Maybe = Magnitude | undefined;
type Loop = StatementOf<'loop'>;

/** In expressions. Each call is followed into its function, so their number can be exponential. */
const MOST_STEPS = 20_000;
/** In so many, no counter wraps, each step changes a float, and rounding adds up to little. */
const MOST_ITERATIONS = 2 ** 20;

/** The magnitudes of the operands of each wanted expression, over all the times that it runs. */
export function operandMagnitudes(
  kernel: Kernel,
  described: KernelInterface,
  magnitudes: Magnitudes,
  isWanted: (expr: Expr) => boolean,
): ReadonlyMap<Expr, readonly Maybe[]> {
  const walker = new MagnitudeWalker(kernel, described, magnitudes, isWanted);
  walker.block(kernel.body);
  return walker.isComplete ? walker.found : new Map();
}

class MagnitudeWalker {
  readonly found = new Map<Expr, readonly Maybe[]>();
  private readonly current = new Map<Variable, Maybe>();
  /** Over all that each variable has held so far, which holds wherever control flow joins. */
  private readonly ever = new Map<Variable, Maybe>();
  private readonly limits: FloatLimits;
  private returned: Maybe[] = [];
  private steps = 0;
  /** Above zero while it looks at code out of turn, when it may know less than it does on the walk. */
  private asides = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly described: KernelInterface,
    private readonly magnitudes: Magnitudes,
    private readonly isWanted: (expr: Expr) => boolean,
  ) {
    this.limits = new FloatLimits(magnitudes, (expr) => this.aside(expr));
  }

  get isComplete(): boolean {
    return this.steps <= MOST_STEPS;
  }

  block(block: Block): void {
    for (const statement of block) {
      if (statement.kind === 'loop') this.enter(statement);
      const [first] = expressionsOf(statement).map((expr) => this.expr(expr));
      if ('variable' in statement) this.declare(statement.variable, first, this.limitsOf(statement.value, first));
      else if (statement.kind === 'return') this.returned.push(first);
      else if (statement.kind === 'store' && statement.place.root.space === 'local') {
        const { root, path } = statement.place;
        if (path.length === 0) this.assign(root, first, this.limitsOf(statement.value, first));
        else this.assign(root, undefined);
      }
      this.inside(statement);
    }
  }

  private inside(statement: Statement): void {
    const { limits } = this;
    const test = statement.kind === 'if' || statement.kind === 'loop' ? statement.condition : undefined;
    blocksOf(statement).forEach((inner, k) => {
      if (inner.length === 0) return;
      limits.apart(() => {
        if (test && (k === 0 || statement.kind === 'if')) limits.assume(test, k === 0);
        this.block(inner);
      });
      for (const variable of assignedIn(inner)) {
        this.current.set(variable, this.ever.get(variable));
        limits.set(variable);
      }
    });
    if (statement.kind === 'if' && statement.otherwise.length === 0 && !fallsThrough(statement.then))
      limits.assume(statement.condition, false);
  }

  private limitsOf(value: Expr, magnitude: Maybe): Limits | undefined {
    return !magnitude && (isClamping(value) || variableOf(value)) ? this.limits.of(value) : undefined;
  }

  private declare(variable: Variable, magnitude: Maybe, limits?: Limits): void {
    this.current.set(variable, magnitude);
    this.ever.set(variable, magnitude);
    this.limits.set(variable, limits);
  }

  private assign(variable: Variable, magnitude: Maybe, limits?: Limits): void {
    this.current.set(variable, magnitude);
    this.ever.set(variable, this.magnitudes.anyOf([this.ever.get(variable), magnitude]));
    this.limits.set(variable, limits);
  }

  private aside(expr: Expr): Maybe {
    this.asides++;
    const magnitude = this.expr(expr);
    this.asides--;
    return magnitude;
  }

  /** Gives each variable that the loop changes a magnitude that holds all through it. */
  private enter(loop: Loop): void {
    const starts = new Map([...assignedIn([loop])].map((variable) => [variable, this.current.get(variable)]));
    const kept = [...starts.keys()].map((variable) =>
      onlyRises(variable, loop) ? { low: this.limits.get(variable).low } : {},
    );
    for (const variable of [...starts.keys(), ...declaredIn([loop])]) {
      this.current.delete(variable);
      this.limits.set(variable);
    }
    this.asides++;
    const iterations = this.iterationsOf(loop, starts);
    const bounds = [...starts].map(([variable, start]) => this.carried(variable, start, loop, iterations));
    this.asides--;
    [...starts.keys()].forEach((variable, k) => this.assign(variable, bounds[k], kept[k]));
  }

  /** The most that a loop has which counts up by a literal. */
  private iterationsOf(loop: Loop, starts: ReadonlyMap<Variable, Maybe>): Maybe {
    const { continuing, body } = loop;
    let { condition } = loop;
    while (condition?.kind === 'binary' && condition.operator === '&&') condition = condition.left;
    if (condition?.kind !== 'binary' || !['<', '<='].includes(condition.operator)) return undefined;
    const counter = variableOf(condition.left);
    const step = counter && !assignedIn(body).has(counter) ? onlyUpdateOf(counter, continuing) : undefined;
    if (step?.operator !== '+' || step.right.kind !== 'literal' || !(Number(step.right.value) >= 1)) return undefined;
    if (!continuing.some((each) => each.kind === 'store' && each.value === step)) return undefined;
    const { magnitudes } = this;
    const count = magnitudes.sum(starts.get(counter!), this.expr(condition.right), this.expr(step.right));
    const limit = magnitudes.terms.constant(MOST_ITERATIONS);
    return count && { ...count, requires: [...count.requires, [count.most, limit]] };
  }

  /** For a variable to which each iteration adds a bounded number, or which it multiplies by one. */
  private carried(variable: Variable, start: Maybe, loop: Loop, iterations: Maybe): Maybe {
    const { magnitudes } = this;
    const update = start && iterations && onlyUpdateOf(variable, [...loop.body, ...loop.continuing]);
    if (!update) return undefined;
    const by = this.expr(update.right);
    const isProduct = update.operator === '*';
    const end = isProduct
      ? magnitudes.product(start, magnitudes.growth(by, iterations))
      : magnitudes.sum(start, magnitudes.product(by, iterations));
    const all = end && (update.operator === '-' ? { ...end, naturalIf: undefined } : end);
    const scalar = scalarOf(variable.type);
    return all && isInteger(scalar) ? magnitudes.wrapped(all, scalar) : all;
  }

  private expr(expr: Expr): Maybe {
    if (++this.steps > MOST_STEPS) return undefined;
    const { magnitudes, found } = this;
    const operands = operandsOf(expr).map((operand) => this.expr(operand));
    if (this.asides === 0 && this.isWanted(expr))
      found.set(expr, found.get(expr)?.map((earlier, k) => magnitudes.anyOf([earlier, operands[k]])) ?? operands);
    if (expr.kind === 'load') return this.load(expr.place) ?? magnitudes.ofPlace(expr.place);
    if (expr.kind !== 'call') {
      const magnitude = this.imageSize(expr) ?? this.decay(expr) ?? magnitudes.of(expr, operands);
      return magnitude ?? (isClamping(expr) ? magnitudes.between(this.limits.of(expr)) : undefined);
    }

    const outer = this.returned;
    const returned = (this.returned = []);
    expr.callee.parameters.forEach((parameter, k) => this.declare(parameter, operands[k]));
    this.limits.apart(() => this.block(expr.callee.body));
    this.returned = outer;
    return magnitudes.anyOf(returned) ?? magnitudes.ofType(expr.type);
  }

  /** Of `c ** -x`, as in a decay: it is at most 1, however large `x` is. */
  private decay(expr: Expr): Maybe {
    if (expr.kind !== 'builtin' || expr.name !== 'Math.pow' || !(Number(literalOf(expr.args[0])) >= 1))
      return undefined;
    const exponent = this.aside(expr.args[1]);
    const ofSign = exponent && !exponent.mayBeNaN && this.notPositiveIf(expr.args[1]);
    return ofSign ? { ...this.magnitudes.upTo(1), requires: [...exponent.requires, ...ofSign] } : undefined;
  }

  private notPositiveIf(expr: Expr): readonly Requirement[] | undefined {
    const naturalIf = (operand: Expr): readonly Requirement[] | undefined => {
      const magnitude = this.aside(operand);
      return magnitude?.naturalIf && [...magnitude.requires, ...magnitude.naturalIf];
    };
    if (scalarOf(expr.type) === 'u32') return undefined;
    if (expr.kind === 'literal') return Number(expr.value) <= 0 ? [] : undefined;
    if (expr.kind === 'convert') return this.notPositiveIf(expr.operand);
    if (expr.kind === 'unary') return expr.operator === '-' ? naturalIf(expr.operand) : undefined;
    if (expr.kind !== 'binary' || !['*', '/'].includes(expr.operator) || scalarOf(expr.type) !== 'f32')
      return undefined;
    const [left, right] = [this.notPositiveIf(expr.left), naturalIf(expr.right)];
    return left && right && [...left, ...right];
  }

  /** Of an image's size, or of one of its sides. */
  private imageSize(expr: Expr): Maybe {
    const size = expr.kind === 'swizzle' ? expr.of : expr;
    const position = size.kind === 'imageSize' ? this.kernel.parameters.indexOf(size.image) : -1;
    const parameter = this.described.parameters[position];
    if (parameter?.kind !== 'image' || parameter.access === 'none') return undefined;
    const axes = expr.kind === 'swizzle' ? expr.components : upTo(parameter.dimensions);
    return this.magnitudes.ofImage(parameter, position, axes);
  }

  private local(variable: Variable): Maybe {
    const [magnitude, limits] = [this.current.get(variable), this.limits.get(variable)];
    if (!magnitude) return this.magnitudes.between(limits);
    return magnitude.mayBeNaN && limits.isNumber ? { ...magnitude, mayBeNaN: false } : magnitude;
  }

  private load({ root, path }: Place): Maybe {
    if (root.space !== 'uniform')
      return path.length === 0 || root.type.kind === 'vector' ? this.local(root) : undefined;
    const parameter = this.described.parameters[this.kernel.parameters.indexOf(root)];
    if (parameter?.kind !== 'uniform' || (root.formula && !isInteger(scalarOf(root.type)))) return undefined;
    let { layout, offset } = parameter;
    for (const step of path) {
      if (step.kind !== 'field' || layout.kind !== 'struct') return undefined;
      offset += layout.fields[step.field].offset;
      layout = layout.fields[step.field].layout;
    }
    return this.magnitudes.ofUniform(layout, offset);
  }
}

function onlyRises(variable: Variable, { body, continuing }: Loop): boolean {
  const update = onlyUpdateOf(variable, [...body, ...continuing]);
  return update?.operator === '+' && Number(literalOf(update.right)) > 0;
}

/** `variable + x`, `- x` or `* x`, if that is all that the block stores in it, and it does so at most once. */
function onlyUpdateOf(variable: Variable, block: Block): ExprOf<'binary'> | undefined {
  const [store, other] = collect(block, (each) => each.kind === 'store' && each.place.root === variable && each);
  if (!store || other || assignedIn([...collect(block, (each) => isLoop(each) && each)]).has(variable))
    return undefined;
  const { value, place } = store;
  if (value.kind !== 'binary' || !['+', '-', '*'].includes(value.operator) || place.path.length > 0) return undefined;
  return variableOf(value.left) === variable ? value : undefined;
}
