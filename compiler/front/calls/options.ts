import { ts } from 'ts-morph';
import { fail } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { literalsOf, propertyType } from '../types/declared.js';
import { describe, isUndefined } from '../values/values.js';
import type { Call } from './call.js';

/** Checks an argument against one of the library's interfaces of options, each of which is a choice of strings. */
export function requireOptions(call: Call, index: number, interfaceName: string): void {
  const [cx, options] = [call.at(index), call.args[index]];
  if (!options || isUndefined(options)) return;
  const { checker } = cx.session;
  const symbol = checker.tryGetMemberInModuleExports(interfaceName, cx.session.languageModule('index.ts'));
  const declared = checker.getDeclaredTypeOfSymbol(cx.session.resolve(symbol as ts.Symbol));
  const names = declared.getProperties().map(({ name }) => name);
  const fix = `Its options are ${names.join(' and ')}.`;
  if (options.kind !== 'record')
    fail(cx, PROBLEMS.badCall, `${call.name} takes an object of options here, but this is ${describe(options)}.`, {
      fix,
    });

  // As in TypeScript, an object that is made elsewhere may hold other things beside some options.
  const given = [...options.fields.keys()];
  const written = ts.isObjectLiteralExpression(cx.node) ? cx.node.properties : [];
  const meantAsOptions = given.some((name) => names.includes(name))
    ? given.filter((name) => written.some((property) => (property.name as ts.Identifier | undefined)?.text === name))
    : given;
  const unknown = meantAsOptions.find((name) => !names.includes(name));
  if (unknown !== undefined) fail(cx, PROBLEMS.badCall, `${call.name} has no option ${unknown}.`, { fix });

  for (const name of names) {
    const value = options.fields.get(name);
    const choices = literalsOf(propertyType(cx, declared, name));
    if (!value || isUndefined(value) || choices.some((choice) => value.kind === 'constant' && value.value === choice))
      continue;
    const shown = value.kind === 'constant' ? JSON.stringify(value.value) : describe(value);
    fail(cx, PROBLEMS.badCall, `The option ${name} of ${call.name} cannot be ${shown}.`, {
      fix: `Use ${choices.map((choice) => `'${choice}'`).join(' or ')}.`,
    });
  }
}
