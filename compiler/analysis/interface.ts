import {
  FORMAT_VERSION,
  LAUNCH_SIZE,
  type ColumnsParameter,
  type KernelInterface,
  type LogSite,
  type Parameter,
} from '../../runtime/core/format.js';
import type { Kernel, StatementOf } from '../ir/nodes.js';
import { locate } from '../ir/span.js';
import { memberType, type Type } from '../ir/types.js';
import { walkStatements } from '../ir/walk.js';
import { layoutOf, memberLayout, roundUp, strideOf } from '../memory/layout.js';
import { accessesOf } from './access.js';
import { featuresOf } from './features.js';
import { asStored, storedSides } from '../ir/formulas.js';
import { describeConstants, sharedSizeOf } from './constants.js';
import { holdsHalves, unpacked } from '../memory/narrow.js';

/** A kernel's log statements. One's index here is its index in `KernelInterface.logSites`; passes keep its `span`. */
export function logStatements(kernel: Kernel): StatementOf<'log'>[] {
  const found: StatementOf<'log'>[] = [];
  walkStatements(kernel.body, (statement) => {
    if (statement.kind === 'log') found.push(statement);
  });
  return found;
}

/** What every target and the runtime agree on. It describes the kernel before any pass. */
export function interfaceOf(kernel: Kernel): KernelInterface {
  const accesses = accessesOf(kernel.body);
  let end: number = LAUNCH_SIZE;
  const reserve = (size: number, align: number): number => {
    const offset = roundUp(end, align);
    end = offset + size;
    return offset;
  };
  // Uniform memory has stricter rules than storage for composites, so shaders read those, and f16, as rows of four words.
  const place = (type: Type): number => {
    const { kind, size, align } = layoutOf(type);
    const isPlain = (kind === 'scalar' || kind === 'vector') && !holdsHalves(type);
    return isPlain ? reserve(size, align) : reserve(roundUp(size, 16), 16);
  };

  const parameters = kernel.parameters.map((variable): Parameter => {
    const { name, type, space, contents } = variable;
    const access = accesses.get(variable) ?? 'none';
    if (type.kind === 'image') {
      const { dimensions, layers, format } = type;
      return {
        kind: 'image',
        name,
        dimensions,
        ...(layers && { layers }),
        format,
        access,
        ...(kernel.imageUniforms?.levels.has(variable) && { levelsOffset: reserve(4, 4) }),
        ...(kernel.imageUniforms?.sizes.has(variable) && { sizeOffset: reserve(12, 16) }),
      };
    }
    if (space === 'uniform') return { kind: 'uniform', name, layout: layoutOf(type), offset: place(type) };
    const element = memberLayout(type);
    const [lengthOffset, startOffset] = [reserve(4, 4), reserve(4, 4)];
    return {
      kind: 'buffer',
      name,
      element,
      stride: strideOf(element),
      access,
      lengthOffset,
      startOffset,
      ...(contents && { contents }),
    };
  });

  const columns = kernel.parameters.flatMap(({ columnOf }, first): ColumnsParameter[] => {
    if (!columnOf || kernel.parameters[first - 1]?.columnOf === columnOf) return [];
    return [
      { name: columnOf.name, element: layoutOf(memberType(columnOf.type)) as ColumnsParameter['element'], first },
    ];
  });

  const constants = describeConstants(kernel);
  return {
    format: FORMAT_VERSION,
    name: kernel.name,
    source: locate(kernel.span),
    parameters,
    ...(kernel.signature && { signature: kernel.signature }),
    ...(columns.length > 0 && { columns }),
    uniformSize: roundUp(end, 16),
    ...(constants && { constants }),
    workgroupSize: kernel.workgroupSize && storedSides(kernel.workgroupSize),
    wholeWorkgroups: kernel.wholeWorkgroups,
    ...(kernel.fastMath && { fastMath: true }),
    sharedSize: asStored(sharedSizeOf(kernel)),
    features: [...featuresOf(kernel).keys()].filter((feature) => feature !== 'f16'),
    logSites: logStatements(kernel).map(({ span, level, parts }): LogSite => ({
      ...locate(span),
      level,
      parts: parts.map((part) => (typeof part === 'string' ? part : layoutOf(unpacked(part.type)))),
    })),
  };
}
