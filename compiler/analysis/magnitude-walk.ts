// Follows magnitudes through a kernel's variables, loops and calls.
import type { KernelInterface } from '../../runtime/core/format.js';
import type { Block, Expr, ExprOf, Kernel, Place, StatementOf, Variable } from '../ir/nodes.js';
import { isInteger, scalarOf } from '../ir/types.js';
import { assignedIn, blocksOf, collect, declaredIn, expressionsOf, isLoop, operandsOf } from '../ir/walk.js';
import type { Magnitude, Magnitudes } from './magnitudes.js';

type Maybe = Magnitude | undefined;
type Loop = StatementOf<'loop'>;

/** In expressions. Each call is followed into its function, so their number can be exponential. */
const MOST_STEPS = 20_000;
/** In so many, no counter wraps, each step changes a float, and rounding adds up to little. */
const MOST_ITERATIONS = 2 ** 20;

const variableOf = (expr: Expr): Variable | undefined =>
  expr.kind === 'load' && expr.place.path.length === 0 ? expr.place.root : undefined;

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
  private returned: Maybe[] = [];
  private steps = 0;
  /** Above zero while it looks at code out of turn, when it may know less than it does on the walk. */
  private asides = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly described: KernelInterface,
    private readonly magnitudes: Magnitudes,
    private readonly isWanted: (expr: Expr) => boolean,
  ) {}

  get isComplete(): boolean {
    return this.steps <= MOST_STEPS;
  }

  block(block: Block): void {
    for (const statement of block) {
      if (statement.kind === 'loop') this.enter(statement);
      const [first] = expressionsOf(statement).map((expr) => this.expr(expr));
      if ('variable' in statement) this.declare(statement.variable, first);
      else if (statement.kind === 'return') this.returned.push(first);
      else if (statement.kind === 'store' && statement.place.root.space === 'local') {
        const { root, path } = statement.place;
        this.assign(root, path.length === 0 ? first : undefined);
      }
      for (const inner of blocksOf(statement)) {
        this.block(inner);
        for (const variable of assignedIn(inner)) this.current.set(variable, this.ever.get(variable));
      }
    }
  }

  private declare(variable: Variable, magnitude: Maybe): void {
    this.current.set(variable, magnitude);
    this.ever.set(variable, magnitude);
  }

  private assign(variable: Variable, magnitude: Maybe): void {
    this.current.set(variable, magnitude);
    this.ever.set(variable, this.magnitudes.anyOf([this.ever.get(variable), magnitude]));
  }

  /** Gives each variable that the loop changes a magnitude that holds all through it. */
  private enter(loop: Loop): void {
    const starts = new Map([...assignedIn([loop])].map((variable) => [variable, this.current.get(variable)]));
    for (const variable of [...starts.keys(), ...declaredIn([loop])]) this.current.delete(variable);
    this.asides++;
    const iterations = this.iterationsOf(loop, starts);
    const bounds = [...starts].map(([variable, start]) => this.carried(variable, start, loop, iterations));
    this.asides--;
    [...starts.keys()].forEach((variable, k) => this.assign(variable, bounds[k]));
  }

  /** The most that a loop has which counts up by a literal. */
  private iterationsOf(loop: Loop, starts: ReadonlyMap<Variable, Maybe>): Maybe {
    const { condition, continuing, body } = loop;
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
    if (expr.kind === 'load') return this.load(expr.place) ?? magnitudes.ofType(expr.type);
    if (expr.kind !== 'call') return magnitudes.of(expr, operands) ?? this.clamped(expr, operands);

    const outer = this.returned;
    const returned = (this.returned = []);
    expr.callee.parameters.forEach((parameter, k) => this.declare(parameter, operands[k]));
    this.block(expr.callee.body);
    this.returned = outer;
    return magnitudes.anyOf(returned) ?? magnitudes.ofType(expr.type);
  }

  /** `clamp(x, a, b)`, `min(max(x, a), b)` and their like, whatever `x` is. */
  private clamped(expr: Expr, operands: readonly Maybe[]): Maybe {
    if (expr.kind !== 'builtin' || !('scalar' in expr.type) || expr.type.scalar !== 'f32') return undefined;
    const { magnitudes } = this;
    if (expr.name === 'saturate') return magnitudes.between([magnitudes.upTo(1)]);
    if (expr.name === 'clamp') return magnitudes.between(operands.slice(1));
    const opposite = expr.name === 'min' ? 'max' : expr.name === 'max' ? 'min' : undefined;
    const k = expr.args.findIndex((arg, at) => arg.kind === 'builtin' && arg.name === opposite && !operands[at]);
    if (k < 0) return undefined;
    this.asides++;
    const inner = operandsOf(expr.args[k]).map((arg) => this.expr(arg));
    this.asides--;
    return magnitudes.between([operands[1 - k], inner.find(Boolean)]);
  }

  private load({ root, path }: Place): Maybe {
    if (root.space !== 'uniform') return path.length === 0 ? this.current.get(root) : undefined;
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

/** `variable + x`, `- x` or `* x`, if that is all that the block stores in it, and it does so at most once. */
function onlyUpdateOf(variable: Variable, block: Block): ExprOf<'binary'> | undefined {
  const [store, other] = collect(block, (each) => each.kind === 'store' && each.place.root === variable && each);
  if (!store || other || assignedIn([...collect(block, (each) => isLoop(each) && each)]).has(variable))
    return undefined;
  const { value, place } = store;
  if (value.kind !== 'binary' || !['+', '-', '*'].includes(value.operator) || place.path.length > 0) return undefined;
  return variableOf(value.left) === variable ? value : undefined;
}
