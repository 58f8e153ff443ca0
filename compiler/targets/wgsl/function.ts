// A function and all that it needs, for another's shader.
import type { Func, Kernel } from '../../ir/nodes.js';
import { calledFunctions } from '../../ir/walk.js';
import { guardBounds } from '../../passes/lower/bounds.js';
import { flattenJumps } from '../../passes/lower/jumps.js';
import { removeDeadCode } from '../../passes/optimise/dead-code.js';
import { runPasses } from '../../passes/run.js';
import { COMPARISON_WORKAROUNDS } from '../../passes/workarounds/comparisons.js';
import { Namer, ownedBy } from '../namer.js';
import { paragraphs } from '../text.js';
import { ExpressionPrinter } from './expressions.js';
import { rulesFor } from './names.js';
import { builtinPasses, LAST_PASSES } from './passes.js';
import { functionLines, nameStructs } from './printer.js';
import { assertLoopsCanEnd, assertShallow } from './refusals.js';
import { TypePrinter } from './types.js';

class GlobalNamer extends Namer {
  private readonly owner: string;

  constructor(kernel: Kernel, entry: Func) {
    // three.js finds parameters by a pattern of English letters.
    super({ ...rulesFor(kernel), unicode: false });
    this.owner = super.fresh(kernel.name);
    this.names.set(entry, this.owner);
  }

  override fresh(wanted: string): string {
    return `${super.fresh(ownedBy(this.owner, wanted))}_`;
  }
}

export function wgslFunction(source: Kernel): string {
  const kernel = runPasses(source, [
    guardBounds({ lazySelect: false }),
    ...COMPARISON_WORKAROUNDS,
    ...builtinPasses(),
    flattenJumps,
    removeDeadCode,
    ...LAST_PASSES,
  ]);
  assertShallow(kernel);
  assertLoopsCanEnd(kernel);
  const [entry, ...helpers] = [...calledFunctions(kernel.body)].reverse();
  const globals = new GlobalNamer(kernel, entry);
  const types = new TypePrinter(globals);
  const inScope = (names: Namer): ExpressionPrinter => new ExpressionPrinter(names, types, new Map());
  const module = inScope(globals);
  const tables = kernel.constants.map(({ variable }) => variable);
  for (const named of [...tables, ...helpers]) globals.name(named, named.name);
  nameStructs(kernel, [entry, ...helpers], tables, types);
  const print = (func: Func): string[] => functionLines(func, inScope(globals.scope()));
  const sections = [
    // three.js takes the first function for the one to call.
    ...[entry, ...helpers].map(print),
    ...kernel.constants.map(({ variable, value }) => [`const ${module.name(variable)} = ${module.text(value)};`]),
  ];
  return `${paragraphs([...sections, ...types.declarations()]).join('\n')}\n`;
}
