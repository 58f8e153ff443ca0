// Prints a compute shader: what GLSL 4.30 and ES 3.10 have beyond the shared printer.
import type { ComputeDialect } from '../../builtins/index.js';
import { splitLevel } from '../../ir/build.js';
import type { AtomicOperation, Expr, InputName, Kernel, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { scalarOf } from '../../ir/types.js';
import { uniformBlockOf } from '../../passes/lower/uniform-block.js';
import { GlslPrinter } from './printer.js';
import type { GlslReflection } from './reflection.js';
import { bindingLines, hasAlias } from './resources.js';
import { braced, call, paragraphs } from '../text.js';
import { constantText } from './constants.js';
import { formulaOf } from '../../ir/formulas.js';

const INPUTS: Partial<Record<InputName, string>> = {
  localId: 'ivec3(gl_LocalInvocationID)',
  localIndex: 'int(gl_LocalInvocationIndex)',
  workgroupId: 'ivec3(gl_WorkGroupID)',
  numWorkgroups: 'ivec3(gl_NumWorkGroups)',
};

/** In ES 3.10, `barrier()` alone orders no memory. */
const BARRIERS = {
  shared: ['memoryBarrierShared();', 'barrier();'],
  buffer: ['memoryBarrierBuffer();', 'barrier();'],
  image: ['memoryBarrierImage();', 'barrier();'],
};

/** GLSL has no atomic load, store or subtraction. */
const ATOMICS: Record<AtomicOperation, string> = {
  load: 'atomicOr',
  store: 'atomicExchange',
  add: 'atomicAdd',
  sub: 'atomicAdd',
  min: 'atomicMin',
  max: 'atomicMax',
  and: 'atomicAnd',
  or: 'atomicOr',
  xor: 'atomicXor',
  exchange: 'atomicExchange',
  compareExchange: 'atomicCompSwap',
};

function computeExpr(printer: GlslPrinter, expr: Expr, isSampled: (image: Variable) => boolean): string | undefined {
  if (expr.kind === 'input') return INPUTS[expr.name];
  if (expr.kind !== 'imageLoad' && expr.kind !== 'imageSize') return undefined;
  const image = printer.name(expr.image);
  if (expr.kind === 'imageSize') return isSampled(expr.image) ? `textureSize(${image}, 0)` : `imageSize(${image})`;
  const [position, level] = splitLevel(expr.image, expr.at);
  const at = printer.expr(position);
  if (expr.sampling) return `textureLod(${image}, ${at}, 0.0)`;
  return isSampled(expr.image)
    ? `texelFetch(${image}, ${at}, ${level ? printer.expr(level) : 0})`
    : `imageLoad(${image}, ${at})`;
}

function atomicText(printer: GlslPrinter, { operation, place, args, mayBePlain }: StatementOf<'atomic'>): string {
  const target = printer.place(place);
  if (mayBePlain) return operation === 'load' ? target : `${target} = ${printer.expr(args[0])}`;
  if (operation === 'load') return call(ATOMICS.load, [target, scalarOf(place.type) === 'u32' ? '0u' : '0']);
  if (operation === 'sub') return call(ATOMICS.sub, [target, `-${printer.operand(args[0])}`]);
  return call(ATOMICS[operation], [target, ...args.map((arg) => printer.expr(arg))]);
}

function computeStatement(printer: GlslPrinter, statement: Statement, kernel: Kernel): string[] | undefined {
  const bind = (result: Variable | undefined, text: string): string =>
    result ? `${printer.declare(result.type, printer.name(result))} = ${text};` : `${text};`;
  switch (statement.kind) {
    case 'barrier':
      return BARRIERS[statement.memory];
    case 'uniformLoad':
      return [...BARRIERS.shared, bind(statement.result, printer.place(statement.place)), ...BARRIERS.shared];
    case 'atomic':
      return [bind(statement.result, atomicText(printer, statement))];
    case 'imageStore': {
      const { image, at, texel } = statement;
      const store = `${call('imageStore', [printer.name(image), printer.expr(at), printer.expr(texel)])};`;
      // Keeps it in order with the thread's own loads, which go through the other binding.
      return hasAlias(kernel, image) ? ['memoryBarrierImage();', store, 'memoryBarrierImage();'] : [store];
    }
    default:
      return undefined;
  }
}

export function printCompute(kernel: Kernel, dialect: ComputeDialect, reflection: GlslReflection): string {
  const isSampled = (image: Variable): boolean =>
    reflection.bindings.some(({ parameter, kind }) => kind === 'texture' && kernel.parameters[parameter] === image);
  const printer: GlslPrinter = new GlslPrinter(dialect, {
    expr: (expr) => computeExpr(printer, expr, isSampled),
    statement: (statement) => computeStatement(printer, statement, kernel),
  });
  // A layout takes only literals, and so a macro but no expression.
  const [x, y, z] = kernel.workgroupSize!.map((side) => constantText(formulaOf(side)));
  const bindings = bindingLines(printer, kernel, reflection);
  const uniforms = printer.uniformBlock(uniformBlockOf(kernel), `std140, binding = ${reflection.uniformBinding}`);
  const shared = kernel.shared.map((variable) => `shared ${printer.declare(variable.type, printer.name(variable))};`);
  const main = braced('void main()', printer.block(kernel.body));
  const lines = paragraphs([
    printer.header(),
    [`layout(local_size_x = ${x}, local_size_y = ${y}, local_size_z = ${z}) in;`],
    printer.declarations(kernel),
    uniforms,
    bindings,
    shared,
    main,
  ]);
  return `${lines.join('\n')}\n`;
}
