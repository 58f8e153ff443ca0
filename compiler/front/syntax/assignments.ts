import { ts } from 'ts-morph';
import { resizingTarget } from '../arrays/writes.js';
import { prototypeTarget } from '../build-time/index.js';
import { at, fail, type Context } from '../lowering/context.js';
import { snapshot, inOrder } from '../lowering/emit.js';
import { store } from '../names/locals.js';
import { elementOf } from '../values/members.js';
import { bare } from '../names/mutations.js';
import { lookUp } from '../names/look-up.js';
import { addedMember } from '../packages/added-members.js';
import { heldTarget } from '../packages/rebinding.js';
import { makeScratch, outerTarget } from '../packages/scratch.js';
import { PROBLEMS } from '../problems.js';
import { aliasOf, bindReference, snapshotIndices, type AliasedPlace } from '../references/places.js';
import { constant, isNumeric, settle, type ReferenceValue, type Value } from '../values/values.js';
import { goesOn, runEither } from './conditions.js';
import { evaluate } from './expressions.js';
import { applyOperator, operatorText, holdsBigint } from './operators.js';
import { assignPattern } from './patterns.js';
import { memberKey } from '../classes/declare.js';
import { memberTarget } from '../classes/methods.js';
import { definite } from '../unions/values.js';
import { hasComponents, homeOf } from '../components/homes.js';
import { componentOf } from '../components/writes.js';
import { targetByKey } from '../unions/keys.js';
import { refuseConstLength } from '../constants/sizes.js';
import { arrayBehind } from '../packages/borrowed.js';
import { isPublished } from '../packages/module.js';

/** The left side of an assignment. */
export interface Target {
  read(): Value;
  write(value: Value): void;
  /** Fixes its indices, so that later effects cannot move it. */
  snapshotIndices(): void;
  /** Also fixes the object that it is a member of, which later effects might replace. */
  snapshotObject?(): void;
}

export function evaluateTarget(outer: Context, written: ts.Expression): Target {
  const node = bare(written);
  const cx = at(outer, node);
  if (ts.isIdentifier(node)) {
    const symbol = cx.session.symbolOf(node);
    const isOuter = symbol && !cx.scope.lookUp(symbol);
    if (isOuter && isPublished(node) && isPublished(symbol.valueDeclaration)) return outerTarget(cx, symbol);
    const variable = lookUp(cx, node);
    if (isOuter)
      fail(cx, PROBLEMS.moduleState, `${node.text} lives outside the kernel, so the kernel cannot change it.`);
    const held = symbol && heldTarget(cx, cx.scope.lookUp(symbol)?.value);
    if (held) return held;
    const isConst = symbol?.valueDeclaration && ts.getCombinedNodeFlags(symbol.valueDeclaration) & ts.NodeFlags.Const;
    if (variable.kind !== 'reference' || isConst)
      fail(cx, PROBLEMS.readOnly, `${node.text} is a constant.`, { fix: 'Declare it with let.' });
    return placeTarget(cx, variable);
  }
  if (!ts.isPropertyAccessExpression(node) && !ts.isElementAccessExpression(node))
    fail(cx, PROBLEMS.unsupported, 'This cannot be assigned to.');
  const evaluateKey = (): Value =>
    ts.isElementAccessExpression(node) ? evaluate(cx, node.argumentExpression) : constant(memberKey(node.name));
  const [object, key] = inOrder(cx, [() => evaluate(cx, node.expression), evaluateKey], (value) => {
    // A snapshot of a vector would be a copy, which the write would not reach.
    const home = value.kind === 'runtime' && homeOf(cx, value.expr);
    return home ? settle(bindReference(cx, home, home.place.root.name)) : snapshot(cx, value);
  });
  return targetIn(cx, node, object, key);
}

export function targetIn(cx: Context, node: ts.AccessExpression, given: Value, key: Value): Target {
  const object = isNumeric(key) ? arrayBehind(cx, given) : given;
  const member =
    targetByKey(cx, node, object, key) ??
    memberTarget(cx, node, definite(cx, object), key) ??
    prototypeTarget(cx, object, key) ??
    addedMember(cx, definite(cx, object), key);
  if (member) return member;
  const resizing = resizingTarget(cx, definite(cx, object), key);
  if (resizing) return resizing;
  const vector = definite(cx, object);
  if (vector.kind === 'runtime' && hasComponents(vector.shape.type)) {
    const [whole, component] = componentOf(cx, vector, key);
    return placeTarget(cx, component, whole);
  }
  if (object.kind === 'list' || object.kind === 'record') {
    object.moveToMemory?.(cx);
    if (object.isTable) makeScratch(cx, object);
  }
  const element = elementOf(cx, object, key, ts.isElementAccessExpression(node) ? at(cx, node.argumentExpression) : cx);
  if (element.kind === 'reference') return placeTarget(cx, element, object);
  refuseConstLength(cx, object);
  return fail(cx, PROBLEMS.readOnly, 'This is not in memory that a kernel can write.', {
    fix: 'Keep it in a local that holds only numbers, vectors, structs and arrays.',
  });
}

function placeTarget(cx: Context, initial: ReferenceValue, object?: Value): Target {
  let reference = initial;
  return {
    read: () => settle(reference),
    write: (value) => store(cx, reference, value),
    snapshotIndices: () => void (reference = snapshotIndices(cx, reference)),
    snapshotObject() {
      if (object?.kind !== 'reference') return;
      const path = reference.place.path.slice(0, object.place.path.length);
      const { place } = bindReference(cx, { ...object, place: { ...object.place, path } }, object.place.root.name);
      const reached: AliasedPlace = { ...reference.place, via: aliasOf(place) };
      reference = { ...reference, place: reached };
    },
  };
}

/** Evaluates a right side, and keeps the target and its old value from that side's effects. */
function rightSide(cx: Context, target: Target, old: Value, node: ts.Expression): Value[] {
  return inOrder(cx, [() => old, () => evaluate(cx, node)], (value) => {
    target.snapshotIndices();
    target.snapshotObject?.();
    return snapshot(cx, value, 'before');
  });
}

export function evaluateAssignment(cx: Context, node: ts.BinaryExpression, isUsed: boolean): Value {
  const operator = operatorText(node).slice(0, -1);
  if (ts.isArrayLiteralExpression(node.left) || ts.isObjectLiteralExpression(node.left)) {
    const value = snapshot(cx, evaluate(cx, node.right));
    assignPattern(cx, node.left, value);
    return value;
  }
  const target = evaluateTarget(cx, node.left);
  if (operator !== '') target.snapshotIndices();
  if (operator === '&&' || operator === '||' || operator === '??') {
    runEither(cx, goesOn(cx, operator, target.read()), () =>
      target.write(rightSide(cx, target, constant(0), node.right)[1]),
    );
    return target.read();
  }
  const [old, right] = rightSide(cx, target, operator === '' ? constant(0) : target.read(), node.right);
  return write(cx, target, operator === '' ? right : applyOperator(cx, operator, old, right, node), isUsed);
}

/** As in JavaScript, an assignment's own value is its right side, and not what the target made of it. */
function write(cx: Context, target: Target, value: Value, isUsed: boolean): Value {
  const kept = isUsed ? snapshot(cx, value, 'assigned') : value;
  target.write(kept);
  return kept;
}

export function evaluateStep(
  cx: Context,
  node: ts.PrefixUnaryExpression | ts.PostfixUnaryExpression,
  isUsed: boolean,
): Value {
  const target = evaluateTarget(cx, node.operand);
  target.snapshotIndices();
  const givesOld = isUsed && ts.isPostfixUnaryExpression(node);
  const old = givesOld ? snapshot(cx, target.read(), 'before') : target.read();
  const operator = node.operator === ts.SyntaxKind.PlusPlusToken ? '+' : '-';
  const stepped = write(
    cx,
    target,
    applyOperator(cx, operator, old, constant(holdsBigint(old) ? 1n : 1), { left: cx.node, right: cx.node }),
    isUsed && !givesOld,
  );
  return givesOld ? old : stepped;
}
