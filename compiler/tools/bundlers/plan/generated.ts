// Reads a module that output/module.ts wrote, in this release or an earlier one.
import { ALL, usesOf, withoutComments } from './imports.js';

export interface KernelText {
  readonly name: string;
  /** Its `programs`, from the opening brace to the closing one, and where they start in the module. */
  readonly programs: string;
  readonly offset: number;
  /** Tells it from every other kernel's text. */
  readonly key: string;
}

/** One call that the build replaced. It may hold many kernels, or none. */
export interface Site {
  /** The variable whose value it is part of, if that is plain to see. */
  readonly owner?: string;
  /** Its code, without the programs. */
  readonly data: string;
  readonly kernels: readonly KernelText[];
  /** Whether the module's own code may use it. */
  readonly isUsedWithin: boolean;
}

export interface Generated {
  /** The name under which it imports `typekernel/compiled`. */
  readonly prefix: string;
  readonly ownCode: string;
  readonly sites: readonly Site[];
}

const KERNEL = /^(format: \d+, name: "(.*?)".*\nprograms: )(\{\n(?:\/\/#target [^]*?^\/\/#end target\n|\n)*\})/gm;

export function readGenerated(code: string): Generated | undefined {
  const start = /^import \* as (compiled\$+) from 'typekernel\/compiled';$/m.exec(code);
  if (!start) return undefined;
  const [, prefix] = start;
  const ownCode = withoutComments(code.slice(0, start.index));
  const call = prefix.replaceAll('$', '\\$');
  const heads = [...code.matchAll(new RegExp(`^function ${call}(\\d+)\\(\\) \\{$`, 'gm'))];
  const sites = heads.map(({ 1: number, index }, k): Site => {
    const text = code.slice(index, heads[k + 1]?.index);
    // It may be one member of a literal.
    const declaration = new RegExp(
      `^(?:export )?const ([\\w$]+) = (?:[[{][^;=]*)?/\\* @__PURE__ \\*/ ${call}${number}\\(`,
      'm',
    );
    const owner = declaration.exec(ownCode)?.[1];
    const kernels = [...text.matchAll(KERNEL)].map(({ 0: key, 1: head, 2: name, 3: programs, index: at }) => ({
      name,
      programs,
      offset: index + at + head.length,
      key,
    }));
    const isUsedWithin = !owner || usesOf(owner, ownCode).length > 1;
    return { owner, data: text.replace(KERNEL, '$1'), kernels, isUsedWithin };
  });
  return { prefix, ownCode, sites };
}

export const usedSites = ({ sites }: Generated, wanted: ReadonlySet<string>): Site[] =>
  sites.filter(({ owner = ALL, isUsedWithin }) => isUsedWithin || wanted.has(ALL) || wanted.has(owner));
