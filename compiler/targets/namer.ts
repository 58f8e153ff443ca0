import { cached } from '../ir/collections.js';

export interface NameRules {
  isReserved(name: string): boolean;
  /** Whether identifiers may hold letters beyond ASCII. */
  readonly unicode: boolean;
  /** What to give in place of a name. */
  readonly abbreviate?: (name: string) => string;
}

const LONGEST_STEM = 56;

// Compilers differ in their Unicode version, so only letters that have long been there are kept: Latin, Greek,
// Cyrillic, kana, the main CJK block and Hangul.
const NOT_OLD_LETTER = /[^\wÀ-ÖØ-öø-ɏΑ-ΡΣ-ώЀ-џぁ-ゖァ-ヺ一-龥가-힣]/gu;

/** Gives each thing a name of its own in the output: the one it asks for, wherever the target allows. */
export class Namer {
  protected readonly names = new Map<object | string, string>();
  private readonly taken = new Set<string>();
  private readonly nextSuffix = new Map<string, number>();

  constructor(
    private readonly rules: NameRules,
    private readonly parent?: Namer,
  ) {}

  /** The same name every time for one key. */
  name(key: object | string, wanted: string): string {
    return this.lookUp(key) ?? cached(this.names, key, () => this.fresh(wanted));
  }

  fresh(wanted: string): string {
    let stem = this.stemOf(this.rules.abbreviate?.(wanted) ?? wanted);
    // Some rules reserve a whole prefix, which no suffix gets away from.
    if (this.rules.isReserved(stem) && this.rules.isReserved(`${stem}_1`)) stem = `v_${stem}`;
    let name = stem;
    let suffix = this.nextSuffix.get(stem) ?? 1;
    while (this.isTaken(name) || this.rules.isReserved(name)) {
      name = `${stem.replace(/_$/, '')}_${suffix++}`;
      if (this.rules.isReserved(name)) name = `v_${name}`;
    }
    this.nextSuffix.set(stem, suffix);
    this.taken.add(name);
    return name;
  }

  /** Frees the name of something whose scope has ended. */
  release(key: object): void {
    this.taken.delete(this.names.get(key)!);
  }

  /** A namer for one function. It avoids the names that this one has given, so give those first. */
  scope(givesLetters = false): Namer {
    return new (givesLetters ? LetterNamer : Namer)(this.rules, this);
  }

  private lookUp(key: object | string): string | undefined {
    return this.names.get(key) ?? this.parent?.lookUp(key);
  }

  private isTaken(name: string): boolean {
    return this.taken.has(name) || (this.parent?.isTaken(name) ?? false);
  }

  private stemOf(wanted: string): string {
    if (/^[a-z](_?[a-z\d])*$/i.test(wanted)) return wanted.slice(0, LONGEST_STEM);
    const letters = this.rules.unicode
      ? wanted.normalize('NFC').replace(NOT_OLD_LETTER, '_')
      : wanted.normalize('NFD').replace(/\p{M}/gu, '').replace(/\W/g, '_');
    const stem = letters.replace(/_+/g, '_').replace(/^_/, '').slice(0, LONGEST_STEM);
    return /^(\d|$)/.test(stem) ? `v${stem}` : stem;
  }
}

/** Names everything by the next letter of the alphabet. */
class LetterNamer extends Namer {
  private count = 0;

  override fresh(): string {
    return super.fresh(String.fromCharCode(97 + (this.count++ % 26)));
  }
}

/** For what a shader function declares. The part after its owner's name has no underscore, so no other owner gives the same. */
export const ownedBy = (owner: string, wanted: string): string =>
  `${owner}_${wanted.replace(/[^a-z\d]/gi, '').replace(/^(?![a-z])/i, 'x')}`;
