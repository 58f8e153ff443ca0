// WebGL nests structs four deep at most, and an array of arrays takes a struct too. A deeper value becomes an array of words.
import { int, plus } from '../../ir/arithmetic.js';
import { construct, extend, follow, load, placeOf, read, zero } from '../../ir/build.js';
import { cached } from '../../ir/collections.js';
import { lowerLazily, type Emitter } from '../../ir/emitter.js';
import { hasConstLength } from '../../ir/formulas.js';
import type { Block, Expr, Func, Kernel, Place, Statement, Variable } from '../../ir/nodes.js';
import { rewriteExpressions } from '../../ir/rewrite.js';
import { scalarCount } from '../../ir/scalars-of.js';
import { safeIndex, stepTo, storeTo } from '../../ir/statements.js';
import { arrayType, memberType, U32, type Type } from '../../ir/types.js';
import { findInKernel } from '../../ir/walk.js';
import { firstWordOf, readDense, writeDense } from '../../memory/dense.js';
import { fromWords, toWords } from '../../memory/words.js';
import { memoize } from '../../../runtime/core/layout.js';

const MAX_DEPTH = 4;

const depthOf: (type: Type) => number = memoize((type: Type): number => {
  if (type.kind === 'struct') return 1 + Math.max(...type.fields.map((field) => depthOf(field.type)));
  return type.kind === 'array' ? depthOf(type.element) + Number(type.element.kind === 'array') : 0;
});

const isDeep = (type: Type): boolean => depthOf(type) > MAX_DEPTH;

/** Only the runtime knows the length that a `Const` gives, so such an array stays one. */
function flatType(type: Type): Type {
  if (!isDeep(type)) return type;
  return hasConstLength(type) ? { ...type, element: wordsFor(type.element) } : wordsFor(type);
}

const wordsFor = (type: Type): Type => arrayType(U32, scalarCount(type));

/** Runs after `guardBounds`. */
export function flattenDeepTypes(kernel: Kernel): Kernel {
  const deep = findInKernel(kernel, (expr) => isDeep(expr.kind === 'load' ? expr.place.root.type : expr.type));
  if (deep.length === 0) return kernel;
  const flattener = new Flattener();
  const constants = kernel.constants.map(({ variable, value }) => ({
    variable: flattener.variable(variable),
    value: isDeep(value.type) ? construct(flatType(value.type), toWords(value)) : value,
  }));
  return { ...kernel, constants, body: flattener.body(kernel.body) };
}

/** A member of a deep variable is read in place, and not from a copy of the whole. */
function memberAsLoad(expr: Expr): Expr {
  if (expr.kind !== 'member' || expr.of.kind !== 'load' || !isDeep(expr.of.place.root.type)) return expr;
  return load(extend(expr.of.place, stepTo(expr.of.type, expr.index)));
}

const wordIn = (words: Place, number: Expr): Place => extend(words, safeIndex(number));

class Flattener {
  private readonly variables = new Map<Variable, Variable>();
  private readonly functions = new Map<Func, Func>();

  variable(variable: Variable): Variable {
    if (!isDeep(variable.type)) return variable;
    return cached(this.variables, variable, () => ({ ...variable, type: flatType(variable.type) }));
  }

  body(block: Block): Block {
    return lowerLazily(
      rewriteExpressions(block, memberAsLoad),
      (expr, out, original) => this.expr(expr, out, original),
      (statement, out) => this.statement(statement, out),
    );
  }

  private function(func: Func): Func {
    return cached(this.functions, func, () => ({
      ...func,
      parameters: func.parameters.map((parameter) => this.variable(parameter)),
      returns: flatType(func.returns),
      body: this.body(func.body),
    }));
  }

  private expr(expr: Expr, out: Emitter, original: Expr): Expr {
    const type = flatType(expr.type);
    if (expr.kind === 'call') return { ...expr, type, callee: this.function(expr.callee) };
    if (expr.kind === 'load' && isDeep(expr.place.root.type)) {
      const [words, first] = this.locate(expr.place, out);
      return expr.place.path.length === 0 ? load(words) : extract(words, first, type, out);
    }
    if (expr.kind === 'member' && original.kind === 'member' && isDeep(original.of.type)) {
      const words = out.bind('whole', expr.of);
      const root = { ...words, type: original.of.type };
      return extract(placeOf(words), firstWordOf({ root, path: [stepTo(root.type, expr.index)] }), type, out);
    }
    if (type === expr.type) return expr;
    if (expr.kind !== 'construct') return zero(type);
    const words = expr.parts.flatMap((part) => toWords(part.kind === 'construct' ? part : out.temporary('part', part)));
    return construct(type, words);
  }

  private statement(statement: Statement, out: Emitter): Statement | Block {
    if ('variable' in statement) return { ...statement, variable: this.variable(statement.variable) };
    if (statement.kind !== 'store' || !isDeep(statement.place.root.type)) return statement;
    const { place, value, span } = statement;
    const [words, first] = this.locate(place, out);
    if (place.path.length === 0) return storeTo(words, value, span);
    // The stores may change what the place's indices read.
    const [start, stored] = [out.bind('first', first), out.bind('stored', value)];
    const fixed = words.path.map((step) => (step.kind === 'index' ? read(out.bind('index', step.index)) : int(0)));
    const to = follow(placeOf(words.root), fixed.map(safeIndex));
    return writeDense(placeOf(stored), read(start), (number, word) => [storeTo(wordIn(to, number), word, span)]);
  }

  /** The array of words that holds the place, and the number of its first. */
  private locate({ root, path, span }: Place, out: Emitter): [words: Place, first: Expr] {
    const outer = path.slice(0, Number(hasConstLength(root.type)));
    const inner = {
      root: outer.length ? { ...root, type: memberType(root.type) } : root,
      path: path.slice(outer.length),
    };
    return [follow(placeOf(this.variable(root), span), outer), out.temporary('first', firstWordOf(inner))];
  }
}

function extract(words: Place, first: Expr, type: Type, out: Emitter): Expr {
  const get = (number: Expr): Expr => load(wordIn(words, number));
  if (type.kind === 'scalar' || type.kind === 'vector') return fromWords(type, (k) => get(plus(first, k)));
  const part = out.local('part', zero(type));
  out.emit(...readDense(placeOf(part), first, get));
  return read(part);
}
