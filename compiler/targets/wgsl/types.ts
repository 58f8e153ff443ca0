import { typeKey, typeName, type StructType, type Type } from '../../ir/types.js';
import { offsetOf } from '../../memory/layout.js';
import { Namer, type NameRules } from '../namer.js';
import { braced, fieldNamer } from '../text.js';
import { FIELD_RULES } from './names.js';

/** Spells types, and remembers the structs that it has named. */
export class TypePrinter {
  private readonly structs = new Map<string, StructType>();
  private readonly kept = new Map<string, ReadonlySet<number>>();
  readonly field = fieldNamer(() => {
    const namer = new Namer({ ...FIELD_RULES, abbreviate: this.abbreviate });
    return (name) => namer.fresh(name);
  });

  constructor(
    private readonly globals: Namer,
    private readonly abbreviate?: NameRules['abbreviate'],
  ) {}

  text(type: Type): string {
    switch (type.kind) {
      case 'scalar':
        return type.scalar;
      case 'vector':
        return type.scalar === 'bool' ? `vec${type.size}<bool>` : typeName(type);
      case 'matrix':
        return typeName(type);
      case 'atomic':
        return `atomic<${type.scalar}>`;
      case 'array':
        if (type.sizedBy)
          return `array<${this.text(type.element)}, ${this.globals.name(type.sizedBy, type.sizedBy.name)}>`;
        return `array<${this.text(type.element)}${type.length === undefined ? '' : `, ${type.length}`}>`;
      case 'struct': {
        const key = typeKey(type);
        if (!this.structs.has(key)) {
          for (const field of type.fields) this.text(field.type);
          this.structs.set(key, type);
        }
        return this.globals.name(key, type.name);
      }
      case 'image':
        throw new Error('The type of an image depends on its use');
    }
  }

  /** Declares the struct with only these fields and its first, each at its own offset. */
  declareOnly(type: Type, fields: ReadonlySet<number>): void {
    this.kept.set(typeKey(type), new Set([0, ...fields]));
  }

  declarations(): string[][] {
    return [...this.structs.values()].map((type) => {
      const kept = [...type.fields.keys()].filter((k) => this.kept.get(typeKey(type))?.has(k) ?? true);
      const members = kept.map((k, position) => {
        const next = kept.at(position + 1) ?? k + 1;
        const size = next > k + 1 ? `@size(${offsetOf(type, next) - offsetOf(type, k)}) ` : '';
        return `${size}${this.field(type, k)}: ${this.text(type.fields[k].type)},`;
      });
      return braced(`struct ${this.text(type)}`, members);
    });
  }
}
