import type { KernelInterface } from '../../../runtime/core/format.js';
import { carrierOf } from '../../../runtime/core/texels.js';
import { accessesOf } from '../../analysis/access.js';
import { featuresOf } from '../../analysis/features.js';
import type { Func, InputName, Kernel, Variable } from '../../ir/nodes.js';
import { texelType } from '../../ir/types.js';
import { allBodies, calledFunctions, walkExpr, walkExpressions, walkPlaces } from '../../ir/walk.js';
import { Namer } from '../namer.js';
import { braced, indent, paragraphs } from '../text.js';
import { bindingsOf, type Binding } from './bindings.js';
import { ExpressionPrinter, HARDWARE_INPUTS } from './expressions.js';
import { rulesFor } from './names.js';
import { StatementPrinter } from './statements.js';
import { TypePrinter } from './types.js';
import { int } from '../../ir/arithmetic.js';
import { constantLines } from './constants.js';

const SHORT_NAMES = [
  ['globalId', 'id'],
  ['localId', 'lid'],
  ['localIndex', 'li'],
  ['workgroupId', 'wid'],
  ['numWorkgroups', 'nwg'],
] as const;

/** Of the variables that the compiler adds. */
const ABBREVIATIONS = new Map([
  ...[...'xyz'].flatMap((axis) => ['first', 'moved', 'end'].map((name, k) => [`${name}_${axis}`, axis + k] as const)),
  ['workgroupId', 'g'],
  ['globalId', 'gid'],
  ['serial', 'sn'],
  ['index', 'ix'],
  ['isActive', 'on'],
  ['isRunning', 'go'],
  ['batches', 'nb'],
  ['halves', 'nh'],
  ['value', 'v'],
  ['Params', 'P'],
  ['batch', 'bi'],
  ['ahead', 'bk'],
  ['loaded', 'ld'],
  ['inside', 'ok'],
  ['chosen', 'ch'],
  ['integer', 'int'],
  ['compared', 'cp'],
  ['limit', 'lim'],
  ['Number.isNaN_f32', 'nan'],
  ['floatFromBits_u32', 'float'],
]);

const abbreviate = (name: string): string => ABBREVIATIONS.get(name) ?? name.replace(/^.+_value$/, 'v');
const abbreviateField = (name: string): string =>
  name
    .replace(/^threads$/, 'nt')
    .replace(/_length$/, '_n')
    .replace(/_start$/, '_s');

/**
 * Prints a kernel that has been through the WGSL target's passes. `isTerse` is for a shader that only the runtime reads:
 * it declares only the uniforms that it uses, and what the compiler adds has short names.
 */
export function printWgsl(kernel: Kernel, described: KernelInterface, isTerse = false): string {
  const bindings = bindingsOf(kernel, described);
  const functions = [...calledFunctions(kernel.body)];
  const globals = new Namer({ ...rulesFor(kernel), ...(isTerse && { abbreviate }) });
  const types = new TypePrinter(globals, isTerse ? abbreviateField : undefined);
  const accesses = new Map(bindings.map(({ variable, access }) => [variable, access]));
  const inScope = (names: Namer): ExpressionPrinter => new ExpressionPrinter(names, types, accesses);
  const module = inScope(globals);

  // The user's names come before ours, and every global name before any local one.
  const variables = [...bindings.slice(1), ...kernel.constants].map(({ variable }) => variable);
  for (const named of [...variables, ...kernel.shared, ...functions]) globals.name(named, named.name);
  nameStructs(kernel, functions, [...variables, ...kernel.shared, bindings[0].variable], types);
  if (isTerse) {
    const block = bindings[0].variable;
    types.declareOnly(block.type, fieldsRead(kernel, block));
    globals.name(block, 'p');
    for (const [input, name] of SHORT_NAMES) globals.name(HARDWARE_INPUTS[input]!, name);
  }

  const sections = [
    constantLines(kernel, module),
    bindings.map((binding) => bindingText(binding, module)),
    kernel.shared.map((variable) => `var<workgroup> ${declared(variable, module)};`),
    ...kernel.constants.map(({ variable, value }) => [`const ${module.name(variable)} = ${module.text(value)};`]),
    ...functions.map((func) => functionLines(func, inScope(globals.scope(isTerse && func.operation !== undefined)))),
    entryPointLines(kernel, bindings, inScope(globals.scope())),
  ];
  const header = [...featuresOf(kernel).keys()].sort().map((feature) => `enable ${feature};`);
  const text = `${paragraphs([header, ...types.declarations(), ...sections]).join('\n')}\n`;
  return isTerse ? withoutDefaults(text) : text;
}

/** Without indentation, and without what WGSL takes for granted. */
const withoutDefaults = (text: string): string =>
  text
    .replace(/^\s+/gm, '')
    .replace(/,\n([)}])/g, '\n$1')
    .replaceAll('var<storage, read>', 'var<storage>')
    .replace(/(@workgroup_size\(.+?)(, 1)*\)$/m, '$1)');

function fieldsRead({ body }: Kernel, block: Variable): Set<number> {
  const fields = new Set<number>();
  walkPlaces(body, ({ root, path: [step] }) => root === block && step.kind === 'field' && fields.add(step.field));
  return fields;
}

export function nameStructs(kernel: Kernel, functions: Func[], variables: Variable[], types: TypePrinter): void {
  const signatures = functions.flatMap(({ parameters, returns }) => [...parameters.map(({ type }) => type), returns]);
  for (const type of [...variables.map(({ type }) => type), ...signatures]) if (type.kind !== 'image') types.text(type);
  const nameMade: Parameters<typeof walkExpr>[1] = ({ kind, type }) => {
    if (kind === 'construct' || kind === 'zero') types.text(type);
  };
  for (const { value } of kernel.constants) walkExpr(value, nameMade);
  for (const body of allBodies(kernel)) walkExpressions(body, nameMade);
}

const declared = (variable: Variable, printer: ExpressionPrinter): string =>
  `${printer.name(variable)}: ${printer.types.text(variable.type)}`;

function bindingText({ binding, variable, access }: Binding, printer: ExpressionPrinter): string {
  const { type, space } = variable;
  const head = `@group(0) @binding(${binding}) var`;
  if (variable.sampler) return `${head} ${printer.name(variable)}: sampler;`;
  if (type.kind !== 'image') {
    const where = space === 'uniform' ? 'uniform' : access === 'read' ? 'storage, read' : 'storage, read_write';
    return `${head}<${where}> ${declared(variable, printer)};`;
  }
  const view = type.layers ? '2d_array' : `${type.dimensions}d`;
  const texture =
    access === 'read' || type.format === 'sampled'
      ? `texture_${view}<${texelType(type).scalar}>`
      : `texture_storage_${view}<${carrierOf(type.format)}, ${access.replace('-', '_')}>`;
  return `${head} ${printer.name(variable)}: ${texture};`;
}

export function functionLines(func: Func, printer: ExpressionPrinter): string[] {
  const parameters = func.parameters.map((parameter) => declared(parameter, printer)).join(', ');
  const head = `fn ${printer.names.name(func, func.name)}(${parameters}) -> ${printer.types.text(func.returns)}`;
  return braced(head, new StatementPrinter(printer, func.body).block(func.body));
}

function entryPointLines(kernel: Kernel, bindings: readonly Binding[], printer: ExpressionPrinter): string[] {
  const inputs = new Map<InputName, string>();
  walkExpressions(kernel.body, (expr) => {
    if (expr.kind === 'input') inputs.set(expr.name, expr.type.kind === 'vector' ? 'vec3u' : 'u32');
  });
  const parameters = [...inputs].map(([input, type]) => {
    const builtin = HARDWARE_INPUTS[input]!;
    return `@builtin(${builtin}) ${printer.names.name(builtin, builtin)}: ${type},`;
  });
  // An automatic layout has only the bindings that the entry point names, and must still match the reflection.
  const used = accessesOf(kernel.body);
  const mentions = bindings
    .filter(({ variable }) => !used.has(variable))
    .map(({ variable }) => `_ = ${variable.space === 'image' ? '' : '&'}${printer.name(variable)};`);
  const head = [
    `@compute @workgroup_size(${kernel.workgroupSize!.map((side) => printer.text(int(side))).join(', ')})`,
    'fn main(',
    ...indent(parameters),
  ];
  return [...head, ...braced(')', [...mentions, ...new StatementPrinter(printer, kernel.body).block(kernel.body)])];
}
