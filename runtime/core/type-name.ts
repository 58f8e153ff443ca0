import { compositeName } from './composites.js';
import type { Layout } from './format.js';

/** A type's name in messages. Two types are interchangeable exactly if their names are equal. */
export const typeName = (layout: Layout): string => (layout.kind === 'scalar' ? layout.scalar : compositeName(layout));
