// Checks the rules that nodes.ts states. A failure is a bug in the compiler, never in the user's kernel.
import { cached } from './collections.js';
import type { Block, Expr, Func, Kernel, Label, Statement, StatementOf, Variable } from './nodes.js';
import { locate } from './span.js';
import { BOOL, scalarType, texelType, typeName, type StructType, type Type } from './types.js';
import { checkExprType, checkImageAccess, checkPlaceType, ensure, ensureType, isValueType } from './validate-types.js';
import { calledFunctions, declaredBy, expressionsOf, fallsThrough, walkExpr } from './walk.js';

/** A `compareExchange` whose result has this type may fail spuriously, as WGSL's does. Only that target makes one. */
export const weakExchangeResult = (value: Type): StructType => ({
  kind: 'struct',
  name: 'Exchange',
  fields: [
    { name: 'old_value', type: value },
    { name: 'exchanged', type: BOOL },
  ],
});

/** Checks a call against its builtin's signature. The builtins lie above the IR, so the caller brings this. */
export type CallCheck = (call: { name: string; args: readonly Expr[]; type: Type }) => void;

/** Throws an error that says which rule the kernel breaks, and where. */
export function validate(kernel: Kernel, checkCall: CallCheck): void {
  const constants = kernel.constants.map(({ variable }) => variable);
  for (const { variable, value } of kernel.constants) {
    ensure(variable.space === 'constant', `${variable.name} is not a constant`);
    ensureType(value.type, variable.type, `The value of ${variable.name}`);
    new BodyValidator(checkCall, []).expression(value);
  }
  for (const { name, space } of kernel.parameters) {
    ensure(space === 'buffer' || space === 'image' || space === 'uniform', `The parameter ${name} is in ${space}`);
  }
  for (const { name, space } of kernel.shared) ensure(space === 'shared', `${name} is not shared`);

  for (const func of calledFunctions(kernel.body)) {
    ensure(!kernel.callsNothing, `${func.name} is called in a kernel that is marked as calling nothing`);
    new BodyValidator(checkCall, [...constants, ...func.parameters], func).block(func.body);
    ensure(!fallsThrough(func.body), `${func.name} may end without a value`);
  }
  new BodyValidator(checkCall, [...constants, ...kernel.parameters, ...kernel.shared]).block(kernel.body);
}

/** What an expression needs of the place where it stands. */
interface Uses {
  readonly variables: Variable[];
  input?: string;
}

/** A pass leaves most expressions as they were, and their types need no second check. */
const checkedExpressions = new WeakMap<Expr, Uses>();

function checkExpression(root: Expr, checkCall: CallCheck): Uses {
  const uses: Uses = { variables: [] };
  walkExpr(root, (expr) => {
    checkExprType(expr);
    if (expr.kind === 'load') uses.variables.push(expr.place.root);
    else if (expr.kind === 'builtin') checkCall(expr);
    else if (expr.kind === 'length') uses.variables.push(expr.buffer);
    else if ('image' in expr) uses.variables.push(expr.image);
    else if (expr.kind === 'input') uses.input = expr.name;
  });
  return uses;
}

const EFFECTS: readonly Statement['kind'][] = ['barrier', 'uniformLoad', 'atomic', 'subgroup', 'imageStore', 'log'];

class BodyValidator {
  private readonly declared: Set<Variable>;
  private readonly visible: Set<Variable>;
  private readonly seen = new Set<Statement>();
  private targets = new Map<Label, 'loop' | 'block'>();
  private inContinuing = false;

  constructor(
    private readonly checkCall: CallCheck,
    outer: readonly Variable[],
    private readonly func?: Func,
  ) {
    this.declared = new Set(outer);
    this.visible = new Set(outer);
  }

  /** `last` is evaluated at the block's end, in its scope. */
  block(block: Block, last?: Expr): void {
    for (const statement of block) this.statement(statement);
    if (last) this.expression(last);
    for (const variable of block.map(declaredBy)) if (variable) this.visible.delete(variable);
  }

  expression(root: Expr): void {
    const { variables, input } = cached(checkedExpressions, root, () => checkExpression(root, this.checkCall));
    for (const variable of variables) this.use(variable);
    if (input) ensure(!this.func, `A function reads ${input}`);
  }

  private use(variable: Variable): void {
    if (variable.space !== 'static' && !this.visible.has(variable.view?.of ?? variable))
      throw new Error(`${variable.name} is not in scope`);
  }

  private statement(statement: Statement): void {
    try {
      this.checkOwnParts(statement);
    } catch (cause) {
      const { file, line } = locate(statement.span);
      throw new Error(`Invalid IR in a ${statement.kind} from ${file}:${line}: ${(cause as Error).message}`, { cause });
    }
    if (statement.kind === 'if') {
      this.block(statement.then);
      this.block(statement.otherwise);
    } else if (statement.kind === 'loop' || statement.kind === 'block') {
      this.targets.set(statement.label, statement.kind);
      this.block(statement.body);
      this.targets.delete(statement.label);
      if (statement.kind === 'loop') this.continuing(statement);
    }
  }

  private continuing({ continuing, breakIf }: StatementOf<'loop'>): void {
    const { targets, inContinuing } = this;
    [this.targets, this.inContinuing] = [new Map(), true];
    this.block(continuing, breakIf);
    [this.targets, this.inContinuing] = [targets, inContinuing];
  }

  private checkOwnParts(statement: Statement): void {
    ensure(!this.seen.has(statement), 'It stands at two places');
    this.seen.add(statement);
    ensure(!this.func || !EFFECTS.includes(statement.kind), 'A function has an effect');
    for (const expr of expressionsOf(statement)) {
      if (statement.kind !== 'loop' || expr === statement.condition) this.expression(expr);
    }
    if ('place' in statement) {
      this.use(statement.place.root);
      checkPlaceType(statement.place, false);
    }
    this.checkKind(statement);

    const variable = declaredBy(statement);
    if (!variable) return;
    ensure(!this.declared.has(variable), `${variable.name} is declared twice`);
    ensure(variable.space === (statement.kind === 'var' ? 'local' : 'value'), `${variable.name} is in the wrong space`);
    ensure(isValueType(variable.type), `A variable cannot hold ${typeName(variable.type)}`);
    this.declared.add(variable);
    this.visible.add(variable);
  }

  private checkKind(statement: Statement): void {
    switch (statement.kind) {
      case 'let':
      case 'var':
        return ensureType(statement.value.type, statement.variable.type, `The value of ${statement.variable.name}`);
      case 'store': {
        const { root, type } = statement.place;
        ensure(['local', 'buffer', 'shared', 'static'].includes(root.space), `${root.name} cannot be written`);
        return ensureType(statement.value.type, type, `The value for ${root.name}`);
      }
      case 'if':
      case 'loop':
        return expressionsOf(statement).forEach(({ type }) => ensureType(type, BOOL, 'A condition'));
      case 'break':
        return ensure(this.targets.has(statement.label), 'There is nothing to leave');
      case 'continue':
        return ensure(this.targets.get(statement.label) === 'loop', 'There is no loop to continue');
      case 'return':
        ensure(!this.inContinuing, 'A return leaves a continuing block');
        ensure(Boolean(statement.value) === Boolean(this.func), 'Functions return a value, and kernels none');
        if (this.func && statement.value) ensureType(statement.value.type, this.func.returns, 'The returned value');
        return;
      case 'uniformLoad':
        return ensure(statement.place.root.space === 'shared', 'A uniform load is not of shared memory');
      case 'subgroup':
        return this.checkCall({ ...statement, type: statement.result.type });
      case 'atomic':
        return checkAtomic(statement);
      case 'imageStore':
        this.use(statement.image);
        return ensureType(statement.texel.type, texelType(checkImageAccess(statement.image, statement.at)), 'A texel');
    }
  }
}

function checkAtomic({ operation, place, args, result }: StatementOf<'atomic'>): void {
  ensure(place.type.kind === 'atomic', `${typeName(place.type)} is not an atomic`);
  const type = scalarType(place.type.scalar);
  const arity = operation === 'load' ? 0 : operation === 'compareExchange' ? 2 : 1;
  ensure(args.length === arity, `${operation} takes ${arity} arguments`);
  for (const arg of args) ensureType(arg.type, type, `The argument of ${operation}`);
  if (!result) return;
  ensure(operation !== 'store', 'An atomic store has no result');
  const isWeak = operation === 'compareExchange' && result.type.kind === 'struct';
  ensureType(result.type, isWeak ? weakExchangeResult(type) : type, `The result of ${operation}`);
}
