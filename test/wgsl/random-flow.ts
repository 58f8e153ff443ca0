// Random control flow around barriers, made directly as IR, which is far quicker than through the front end.
import { binary, extend, literal, load, placeOf, read } from '../../compiler/ir/build.js';
import type { Block, Expr, Kernel, Label, Statement, Variable } from '../../compiler/ir/nodes.js';
import { assign, when } from '../../compiler/ir/statements.js';
import { arrayType, I32, type Type } from '../../compiler/ir/types.js';

export function randomFlow(seed: number): Kernel {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  const below = (count: number) => {
    state ^= state << 13;
    state ^= state >>> 17;
    return ((state ^= state << 5) >>> 0) % count;
  };
  const pick = <T>(items: readonly T[]) => items[below(items.length)];
  const source = { path: '/random.ts', name: 'random.ts', text: '', lineStarts: [0] };
  const here = () => ({ source, start: below(1e9), end: 0 });
  const variable = (name: string, space: Variable['space'], type: Type = I32) => ({ name, space, type, span: here() });
  const int = (value: number) => literal('i32', value);

  const [count, input, output] = [
    variable('count', 'uniform'),
    variable('input', 'buffer', arrayType(I32)),
    variable('output', 'buffer', arrayType(I32)),
  ];
  const tile = variable('tile', 'shared', arrayType(I32, 4));
  const locals = [variable('a', 'local'), variable('b', 'local')];
  const table = variable('table', 'local', arrayType(I32, 4));
  const element = (root: Variable, index: Expr) => extend(placeOf(root), { kind: 'index', index, inRange: false });

  const value = (): Expr =>
    pick<() => Expr>([
      () => read(count),
      () => read(count),
      () => read(pick(locals)),
      () => read(pick(locals)),
      () => int(below(4)),
      () => binary('+', value(), int(1)),
      () => load(element(pick([input, input, table, table, table, output, tile]), value())),
      () => (below(2) ? { kind: 'input', type: I32, name: 'localIndex' } : read(count)),
    ])();
  const condition = (): Expr =>
    below(5) ? binary('<', value(), value()) : binary(pick(['&&', '||'] as const), condition(), condition());

  type Target = { label: Label; isLoop: boolean };
  const block = (depth: number, targets: Target[]): Block =>
    Array.from({ length: 1 + below(3) }, () => statement(depth, targets)).flat();
  const jump = (targets: Target[]): Statement => {
    if (targets.length === 0 || below(6) === 0) return { kind: 'return', span: here() };
    const { label, isLoop } = pick(targets);
    return { kind: isLoop && below(2) ? 'continue' : 'break', label, span: here() };
  };
  function statement(depth: number, targets: Target[]): Block {
    const [span, label] = [here(), { name: 'place' }];
    const inner = (isLoop?: boolean) =>
      block(depth - 1, isLoop === undefined ? targets : [...targets, { label, isLoop }]);
    switch (below(depth > 0 ? 13 : 6)) {
      case 0:
        return [{ kind: 'barrier', memory: 'shared', span }];
      case 1:
      case 2:
        return [assign(pick(locals), value(), span)];
      case 3:
        return [{ kind: 'store', place: element(pick([output, table, tile]), value()), value: value(), span }];
      case 4:
        return [when(condition(), [jump(targets)], span)];
      case 5: {
        const result = variable('result', 'value');
        const collective: Statement = below(3)
          ? { kind: 'uniformLoad', result, place: element(tile, value()), span }
          : { kind: 'subgroup', result, name: 'subgroupAdd', args: [value()], span };
        return below(2) ? [] : [collective, assign(pick(locals), read(result), span)];
      }
      case 6:
      case 7:
        return [when(condition(), below(3) ? inner() : [...inner(), jump(targets)], span, below(2) ? inner() : [])];
      case 8:
      case 9:
        return [{ kind: 'block', label, body: inner(false), span }];
      case 10: {
        const counter = variable('k', 'local');
        const body: Block = [assign(locals[0], load(element(table, read(counter))), span), ...inner(true)];
        const continuing = [assign(counter, binary('+', read(counter), int(1)), span)];
        return [
          { kind: 'var', variable: counter, value: int(0), span },
          { kind: 'loop', label, condition: binary('<', read(counter), int(2)), body, continuing, span },
        ];
      }
      default: {
        const body = below(4) ? inner(true) : [...inner(true), jump([...targets, { label, isLoop: true }])];
        const tests = pick([{ condition: condition() }, { breakIf: condition() }, undefined]);
        const exit = tests
          ? []
          : [when(binary('<', value(), load(element(input, int(0)))), [{ kind: 'break', label, span }], span)];
        return [
          {
            kind: 'loop',
            label,
            body: [...exit, ...body],
            continuing: below(2) ? [] : [assign(pick(locals), value(), span)],
            span,
            ...tests,
          },
        ];
      }
    }
  }

  const declarations = [...locals, table].map((each): Statement => ({
    kind: 'var',
    variable: each,
    value: each === table ? { kind: 'zero', type: each.type } : read(count),
    span: here(),
  }));
  return {
    name: 'flow',
    span: here(),
    parameters: [count, input, output],
    shared: [tile],
    constants: [],
    body: [
      ...declarations,
      ...block(3, []),
      ...block(2, []),
      when(condition(), [{ kind: 'barrier', memory: 'shared', span: here() }], here()),
    ],
    workgroupSize: [8, 1, 1],
    wholeWorkgroups: true,
    requiredTargets: [],
  };
}
