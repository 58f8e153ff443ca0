import type { GlslDialect } from '../../builtins/index.js';
import { cached } from '../../ir/collections.js';
import { typeKey, type ArrayType, type ScalarKind, type StructType, type Type } from '../../ir/types.js';
import type { Names } from './names.js';
import { braced, fieldNamer } from '../text.js';
import { sizeText } from './constants.js';
import { lengthFormula } from '../../ir/formulas.js';

const SCALARS: Partial<Record<ScalarKind, string>> = { f32: 'float', i32: 'int', u32: 'uint', bool: 'bool' };
const VECTORS: Partial<Record<ScalarKind, string>> = { f32: 'vec', i32: 'ivec', u32: 'uvec', bool: 'bvec' };

/** The one field of the struct that stands for an inner array where GLSL has no arrays of arrays. */
export const ROW_FIELD = 'items';

/** Spells types, and collects the struct declarations that they need. */
export class Types {
  /** Each comes after those that it uses. */
  readonly declarations: string[][] = [];
  private readonly structs = new Map<string, string>();
  readonly field = fieldNamer(() => this.names.fields());

  constructor(
    private readonly dialect: GlslDialect,
    private readonly names: Names,
  ) {}

  spell(type: Type): string {
    return this.split(type).join('');
  }

  declare(type: Type, name: string): string {
    const [base, sizes] = this.split(type);
    return `${base} ${name}${sizes}`;
  }

  members(type: StructType): string[] {
    return type.fields.map((field, index) => `${this.declare(field.type, this.field(type, index))};`);
  }

  /** The struct that wraps each element of this type, if it needs one. */
  rowOf(type: Type): string | undefined {
    if (this.dialect !== '300es' || type.kind !== 'array' || type.element.kind !== 'array') return undefined;
    const row: ArrayType = type.element;
    return this.struct(row, 'Row', () => [`${this.declare(row, ROW_FIELD)};`]);
  }

  /** What stands before and after the name in a declaration. */
  private split(type: Type): [base: string, sizes: string] {
    if (type.kind === 'struct') return [this.struct(type, type.name, () => this.members(type)), ''];
    if (type.kind === 'array') {
      const row = this.rowOf(type);
      const [base, sizes] = row ? [row, ''] : this.split(type.element);
      return [base, `[${type.sizedBy ? sizeText(lengthFormula(type)) : (type.length ?? '')}]${sizes}`];
    }
    if (type.kind === 'image' || type.scalar === 'f16') throw new Error(`${typeKey(type)} is no GLSL value type`);
    if (type.kind === 'vector') return [`${VECTORS[type.scalar]}${type.size}`, ''];
    if (type.kind !== 'matrix') return [`${SCALARS[type.scalar]}`, ''];
    return [type.columns === type.rows ? `mat${type.rows}` : `mat${type.columns}x${type.rows}`, ''];
  }

  private struct(type: Type, wanted: string, members: () => string[]): string {
    const key = typeKey(type);
    return cached(this.structs, key, () => {
      const name = this.names.ofGlobal(`type ${key}`, wanted);
      this.declarations.push(braced(`struct ${name}`, members(), ';'));
      return name;
    });
  }
}
