// For passes that replace an expression with a call, which needs no statement in front of it and keeps a shader short.
import { read } from './build.js';
import { cached } from './collections.js';
import { Emitter } from './emitter.js';
import type { Expr, Func, Variable } from './nodes.js';
import type { Span } from './span.js';
import { typeName } from './types.js';

/** Gives a function's result from its parameters, and emits the statements that go before. */
export type Definition = (parameters: Expr[], out: Emitter) => Expr;
export type Caller = (operation: string, args: readonly Expr[], define: Definition) => Expr;

/** Makes calls. It defines one function for each operation and types of arguments. */
export function functionCaller(span: Span): Caller {
  const functions = new Map<string, Func>();
  return (operation, args, define) => {
    const types = args.map(({ type }) => typeName(type));
    const callee = cached(functions, [operation, ...types].join(), () => {
      const parameters = args.map(({ type }, k): Variable => ({ name: 'abcd'[k], type, space: 'value', span }));
      const out = new Emitter(span);
      const value = define(parameters.map(read), out);
      out.emit({ kind: 'return', value, span });
      const name = `${operation.replace(/^Math\.| .*/, '')}_${types[0] ?? typeName(value.type)}`;
      return { name, operation, span, parameters, returns: value.type, body: out.statements };
    });
    return { kind: 'call', type: callee.returns, callee, args };
  };
}
