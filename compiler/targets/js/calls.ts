// Small functions are inlined. The others take and give their values in typed arrays, since an engine puts every float
// that it passes to a function on the heap.
import { layoutOf, roundUp } from '../../analysis/layout.js';
import type { Block, ExprOf, Func } from '../../ir/nodes.js';
import { isFloat, scalarOf } from '../../ir/types.js';
import { someStatement, walkExpressions } from '../../ir/walk.js';
import { isPolyfill } from './checked-builtins.js';
import { bare } from './code.js';
import { evaluate, evaluateHeld } from './expressions.js';
import { copyMemory, readMemory, scratch, shifted, writeMemory, type Address } from './memory.js';
import { declareScalars, inMemory, needsMemory, writeValue } from './places.js';
import { rounded } from './rounding.js';
import { constant, isLarge, named, scalarCount, slotsOf, type Scalar } from './scalars.js';
import { printBlock, withLabel } from './statements.js';
import type { Unit } from './unit.js';

export interface Frame {
  readonly name: string;
  readonly parameters: readonly Address[];
  readonly result: Address;
}

/** In operations on scalars. Past this, a call costs little beside the work, and copies would bloat the code. */
const LARGEST_INLINED = 160;

const sizes = new WeakMap<Func, number>();

function sizeOf(func: Func): number {
  if (!sizes.has(func)) sizes.set(func, scalarOperations(func.body));
  return sizes.get(func)!;
}

/** Those of inlined functions count too. */
export function scalarOperations(block: Block): number {
  let size = 0;
  walkExpressions(block, (expr) => {
    if (expr.kind === 'call') size += isInlined(expr.callee) ? sizeOf(expr.callee) + 1 : 8;
    else if (['unary', 'binary', 'select', 'builtin', 'convert'].includes(expr.kind)) size += scalarCount(expr.type);
  });
  return size;
}

const isInlined = (func: Func): boolean =>
  sizeOf(func) <= LARGEST_INLINED && ![func.returns, ...func.parameters.map(({ type }) => type)].some(isLarge);

export function evaluateCall(unit: Unit, call: ExprOf<'call'>): readonly Scalar[] {
  const { probes } = unit;
  if (probes && isPolyfill(call.callee)) {
    // What a polyfill does inside is not the kernel's doing.
    const args = call.args.map((arg) => evaluateHeld(unit, arg));
    const { span } = unit.code;
    unit.probes = undefined;
    const results = inline(unit, call.callee, args);
    unit.probes = probes;
    unit.code.span = span;
    const operands = args.flat().map(({ code }) => code);
    return isFloat(scalarOf(call.type)) ? results.map((result) => probes.float(result, operands)) : results;
  }
  if (isInlined(call.callee)) {
    const args = call.args.map((arg) => evaluateHeld(unit, arg));
    return inline(unit, call.callee, args);
  }
  return readMemory(unit, callToMemory(unit, call), layoutOf(call.type)).map((scalar) => unit.hold(scalar));
}

function inline(unit: Unit, func: Func, args: readonly (readonly Scalar[])[]): readonly Scalar[] {
  const { span } = unit.code;
  func.parameters.forEach((parameter, k) => {
    if (needsMemory(unit, parameter) || parameter.space === 'local') declareScalars(unit, parameter, args[k]);
    else unit.registers.set(parameter, args[k]);
  });
  const last = func.body.at(-1);
  const leading = func.body.slice(0, -1);
  let results: Scalar[];
  if (last?.kind === 'return' && !someStatement(leading, ({ kind }) => kind === 'return')) {
    printBlock(unit, leading, () => {});
    unit.code.span = last.span;
    results = evaluate(unit, last.value!).map((scalar) => unit.hold(scalar, func.name));
  } else {
    const slots = slotsOf(layoutOf(func.returns));
    results = slots.map(({ kind, suffix }) => named(unit.declare('let', func.name + suffix, constant(kind, 0).code)));
    withLabel(unit, func.name, (leave) => {
      printBlock(unit, func.body, (value) => {
        evaluate(unit, value!).forEach((scalar, k) =>
          unit.code.line(`${results[k].code} = ${bare(rounded(scalar).code)};`),
        );
        unit.code.line(leave());
      });
    });
  }
  unit.code.span = span;
  return results;
}

/** Calls the function. Its result is at the address until the next call. */
export function callToMemory(unit: Unit, { callee, args }: ExprOf<'call'>): Address {
  // An argument may call the same function, so none is written before all are known.
  const values = args.map((arg) => (isLarge(arg.type) ? inMemory(unit, arg) : evaluateHeld(unit, arg)));
  const frame = unit.frames.get(callee) ?? printFunction(unit, callee);
  values.forEach((value, k) => {
    const layout = layoutOf(args[k].type);
    if (Array.isArray(value)) writeMemory(unit, frame.parameters[k], layout, value);
    else copyMemory(unit, frame.parameters[k], layout, value);
  });
  unit.code.line(`${frame.name}();`);
  return frame.result;
}

function printFunction(unit: Unit, func: Func): Frame {
  const layouts = [func.returns, ...func.parameters.map(({ type }) => type)].map(layoutOf);
  let end = 0;
  const offsets = layouts.map(({ size }) => (end += roundUp(size, 4)) - roundUp(size, 4));
  const memory = scratch(unit, `${func.name}_frame`, end);
  const [result, ...parameters] = offsets.map((offset) => shifted(memory, offset));
  const frame = { name: unit.names.fresh(func.name), parameters, result };
  unit.frames.set(func, frame);

  const [code] = unit.capture(() => {
    unit.code.span = func.span;
    unit.code.block(`function ${frame.name}()`, () => {
      func.parameters.forEach((parameter, k) => {
        if (needsMemory(unit, parameter)) unit.addresses.set(parameter, parameters[k]);
        else declareScalars(unit, parameter, readMemory(unit, parameters[k], layouts[k + 1]));
      });
      printBlock(unit, func.body, (value) => {
        writeValue(unit, result, value!);
        unit.code.line('return;');
      });
    });
  });
  unit.outer.append(code);
  return frame;
}
