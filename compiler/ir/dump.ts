// The IR as text, for people who debug a pass. `[i]` is a checked index, and `[!i]` one that is known to be in range.
import { cached } from './collections.js';
import type { Block, Expr, Kernel, Place, Statement, Variable } from './nodes.js';
import { typeName } from './types.js';
import { calledFunctions, stepsOf } from './walk.js';

export function dump(kernel: Kernel): string {
  const names = new Map<object, string>();
  const counts = new Map<string, number>();
  const nameOf = (thing: { readonly name: string }): string =>
    cached(names, thing, () => {
      const count = counts.get(thing.name) ?? 0;
      counts.set(thing.name, count + 1);
      return count === 0 ? thing.name : `${thing.name}#${count}`;
    });
  const declared = (variable: Variable): string => `${nameOf(variable)}: ${typeName(variable.type)}`;
  const list = (exprs: readonly Expr[]): string => exprs.map(text).join(', ');
  const indexed = (index: Expr, inRange: boolean): string => `[${inRange ? '!' : ''}${text(index)}]`;

  function placeText(place: Place): string {
    const steps = stepsOf(place).map(([step, outer]) => {
      if (step.kind === 'index') return indexed(step.index, step.inRange);
      return `.${outer.kind === 'struct' ? outer.fields[step.field].name : step.field}`;
    });
    return nameOf(place.root) + steps.join('');
  }

  function text(expr: Expr): string {
    switch (expr.kind) {
      case 'literal':
        return typeof expr.value === 'boolean' ? `${expr.value}` : `${expr.value}${typeName(expr.type)}`;
      case 'zero':
        return `${typeName(expr.type)}()`;
      case 'load':
        return placeText(expr.place);
      case 'length':
        return `${nameOf(expr.buffer)}.${expr.isStart ? 'start' : 'length'}`;
      case 'input':
        return `@${expr.name}`;
      case 'construct':
        return `${typeName(expr.type)}(${list(expr.parts)})`;
      case 'member':
        return `${text(expr.of)}.${expr.index}`;
      case 'swizzle':
        return `${text(expr.of)}.${expr.components.map((k) => 'xyzw'[k]).join('')}`;
      case 'unary':
        return `${expr.operator}${text(expr.operand)}`;
      case 'binary':
        return `(${text(expr.left)} ${expr.operator} ${text(expr.right)})`;
      case 'select':
        return `(${text(expr.condition)} ? ${text(expr.ifTrue)} : ${text(expr.ifFalse)})`;
      case 'convert':
        return `${typeName(expr.type)}(${text(expr.operand)})`;
      case 'builtin':
        return `@${expr.name}(${list(expr.args)})`;
      case 'call':
        return `${nameOf(expr.callee)}(${list(expr.args)})`;
      case 'imageLoad':
        return nameOf(expr.image) + indexed(expr.at, expr.inRange);
      case 'imageSize':
        return `${nameOf(expr.image)}.size`;
    }
  }

  const braces = (block: Block): string =>
    ['{', ...block.map((statement) => line(statement).replace(/^/gm, '  ')), '}'].join('\n');

  function line(statement: Statement): string {
    switch (statement.kind) {
      case 'let':
      case 'var':
        return `${statement.kind} ${declared(statement.variable)} = ${text(statement.value)}`;
      case 'store':
        return `${placeText(statement.place)} = ${text(statement.value)}`;
      case 'if': {
        const { condition, then, otherwise } = statement;
        return `if ${text(condition)} ${braces(then)}${otherwise.length > 0 ? ` else ${braces(otherwise)}` : ''}`;
      }
      case 'loop': {
        const { label, condition, body, continuing, breakIf } = statement;
        const head = `loop ${nameOf(label)}${condition ? ` while ${text(condition)}` : ''} ${braces(body)}`;
        const tail = continuing.length > 0 ? ` continuing ${braces(continuing)}` : '';
        return `${head}${tail}${breakIf ? ` break if ${text(breakIf)}` : ''}`;
      }
      case 'block':
        return `block ${nameOf(statement.label)} ${braces(statement.body)}`;
      case 'break':
      case 'continue':
        return `${statement.kind} ${nameOf(statement.label)}`;
      case 'return':
        if (statement.thrown !== undefined) return `throw ${JSON.stringify(statement.thrown)}`;
        return statement.value ? `return ${text(statement.value)}` : 'return';
      case 'barrier':
        return `barrier ${statement.memory}`;
      case 'uniformLoad':
        return `let ${declared(statement.result)} = uniformLoad ${placeText(statement.place)}`;
      case 'atomic': {
        const { result, place, operation, args } = statement;
        return `${result ? `let ${declared(result)} = ` : ''}${placeText(place)}.${operation}(${list(args)})`;
      }
      case 'subgroup':
        return `let ${declared(statement.result)} = @${statement.name}(${list(statement.args)})`;
      case 'host': {
        const { result, name, array, args } = statement;
        return `${result ? `let ${declared(result)} = ` : ''}host ${array ? `${nameOf(array)}.` : ''}${name}(${list(args)})`;
      }
      case 'imageStore':
        return `${nameOf(statement.image)}${indexed(statement.at, statement.inRange)} = ${text(statement.texel)}`;
      case 'log': {
        const parts = statement.parts.map((part) => (typeof part === 'string' ? JSON.stringify(part) : text(part)));
        return `${statement.level} ${parts.join(' ')}`;
      }
    }
  }

  return [
    ...kernel.constants.map(({ variable, value }) => `constant ${declared(variable)} = ${text(value)}`),
    ...kernel.shared.map((variable) => `shared ${declared(variable)}`),
    ...[...calledFunctions(kernel.body)].map(
      (func) => `function ${nameOf(func)}(${func.parameters.map(declared).join(', ')}) ${braces(func.body)}`,
    ),
    `kernel ${kernel.name}(${kernel.parameters.map(declared).join(', ')}) ${braces(kernel.body)}`,
  ].join('\n');
}
