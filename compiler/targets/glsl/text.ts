/** The `#version`s that the printer writes. */
export type Dialect = ComputeDialect | '300es';
export type ComputeDialect = '430' | '310es';

export const indent = (lines: readonly string[]): string[] => lines.map((line) => line && `  ${line}`);

export const braced = (head: string, lines: readonly string[], tail = ''): string[] => [
  `${head} {`,
  ...indent(lines),
  `}${tail}`,
];

/** The groups that are not empty, with a blank line between them. */
export const paragraphs = (groups: readonly (readonly string[])[]): string[] =>
  groups.filter((group) => group.length > 0).flatMap((group, index) => (index > 0 ? ['', ...group] : group));

export const call = (name: string, args: readonly string[]): string => `${name}(${args.join(', ')})`;

export const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
