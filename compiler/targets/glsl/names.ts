import { Namer } from '../namer.js';

/**
 * Every name that comes from the source ends in an underscore. No keyword, builtin or macro of any GLSL version or
 * driver does, so no list of them is needed, and the names that the compiler writes itself are free too.
 */
export class Names {
  private readonly namer = new Namer({ isReserved: (name) => name.endsWith('_'), unicode: false });

  /** Names the fields of one struct. */
  fields(): (wanted: string) => string {
    const names = new Names();
    return (wanted) => names.of({}, wanted);
  }

  /** For a function, a struct or a table. */
  ofGlobal(key: object | string, wanted: string): string {
    return this.of(key, wanted);
  }

  /** The same for the same key. */
  of(key: object | string, wanted: string): string {
    const words = wanted
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[A-Za-z0-9]+/g) ?? ['x'];
    const prefix = /^(web)?gl$/i.test(words[0]) ? 'x_' : '';
    return `${this.namer.name(key, prefix + words.join('_'))}_`;
  }
}
