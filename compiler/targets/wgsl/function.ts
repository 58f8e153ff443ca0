// A function and all that it needs, for another's shader.
import type { Func, Kernel } from '../../ir/nodes.js';
import { calledFunctions } from '../../ir/walk.js';
import { guardBounds } from '../../passes/lower/bounds.js';
import { expandBuiltins } from '../../passes/lower/expand-builtins.js';
import { flattenJumps } from '../../passes/lower/jumps.js';
import { removeDeadCode } from '../../passes/optimise/dead-code.js';
import { runPasses } from '../../passes/run.js';
import { separateComparisons } from '../../passes/workarounds/mixed-comparisons.js';
import { protectNegatedExtremes } from '../../passes/workarounds/negated-extremes.js';
import { boundTanh } from '../../passes/workarounds/tanh-overflow.js';
import { returnAfterLoops } from '../../passes/workarounds/final-return.js';
import { unfuseRangeTests } from '../../passes/workarounds/range-tests.js';
import { Namer, ownedBy } from '../namer.js';
import { paragraphs } from '../text.js';
import { avoidConstantErrors } from './constant-errors.js';
import { ExpressionPrinter } from './expressions.js';
import { rulesFor } from './names.js';
import { functionLines, nameStructs } from './printer.js';
import { assertLoopsCanEnd, assertShallow } from './refusals.js';
import { splitDeepExpressions } from './shallow-expressions.js';
import { TypePrinter } from './types.js';

class GlobalNamer extends Namer {
  constructor(private readonly kernel: Kernel) {
    // three.js finds parameters by a pattern of English letters.
    super({ ...rulesFor(kernel), unicode: false });
  }

  override fresh(wanted: string): string {
    return wanted === '' ? super.fresh(this.kernel.name) : `${super.fresh(ownedBy(this.kernel.name, wanted))}_`;
  }
}

export function wgslFunction(source: Kernel): string {
  const kernel = runPasses(source, [
    guardBounds({ lazySelect: false }),
    separateComparisons,
    unfuseRangeTests,
    expandBuiltins('wgsl'),
    boundTanh,
    protectNegatedExtremes,
    flattenJumps,
    removeDeadCode,
    returnAfterLoops,
    splitDeepExpressions,
    avoidConstantErrors,
  ]);
  assertShallow(kernel);
  assertLoopsCanEnd(kernel);
  const [entry, ...helpers] = [...calledFunctions(kernel.body)].reverse();
  const globals = new GlobalNamer(kernel);
  const types = new TypePrinter(globals);
  const inScope = (names: Namer): ExpressionPrinter => new ExpressionPrinter(names, types, new Map());
  const module = inScope(globals);
  globals.name(entry, '');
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
