// Source text as a tree, so that a failing program can be shrunk piece by piece.
export interface Code {
  readonly parts: readonly Part[];
  /** What may stand in this piece's place and keep the program's meaning the same in JavaScript and in a kernel. */
  readonly simpler?: readonly Part[];
  /** Left out of the program's source. */
  readonly hidden?: boolean;
}
export type Part = Code | string | number;

export function code(texts: TemplateStringsArray, ...values: Part[]): Code {
  return { parts: texts.flatMap((text, k) => (k < values.length ? [text, values[k]] : [text])) };
}

export const joined = (parts: readonly Part[], separator: string): Code => ({
  parts: parts.flatMap((part, k) => (k > 0 ? [separator, part] : [part])),
});

export const orElse = <T extends Code>(piece: T, ...simpler: Part[]): T => ({
  ...piece,
  simpler: [...simpler, ...(piece.simpler ?? [])],
});

/** A statement that shrinking may drop, or replace with a part of it. */
export const optional = (statement: Code, ...inner: Part[]): Code => orElse(code`${statement}\n`, '', ...inner);

export const hidden = (text: string): Code => ({ parts: [text], hidden: true });

export function print(root: Code, shown = { hidden: false }): string {
  const flatten = (part: Part): string => {
    if (typeof part !== 'object') return String(part);
    return part.hidden && !shown.hidden ? '' : part.parts.map(flatten).join('');
  };
  let depth = 0;
  const lines = flatten(root).split('\n').filter(Boolean);
  return lines
    .map((line) => {
      if (line.startsWith('}')) depth--;
      const indented = `${'  '.repeat(depth)}${line}\n`;
      if (line.endsWith('{')) depth++;
      return indented;
    })
    .join('');
}

/** Every tree that has one piece simpler, outer pieces first. Each is built when asked for. */
export function simplifications(part: Part): (() => Part)[] {
  if (typeof part !== 'object') return [];
  const own = (part.simpler ?? []).map((other) => () => other);
  const inner = part.parts.flatMap((child, k) =>
    simplifications(child).map((make) => () => ({ ...part, parts: part.parts.with(k, make()) })),
  );
  return [...own, ...inner];
}
