// All that a user types or chooses, and its form in a link.
export const BACKENDS = { 'checked-cpu': 'Checked CPU', cpu: 'CPU', webgpu: 'WebGPU', webgl2: 'WebGL2' };

export interface Work {
  readonly source: string;
  /** The chosen kernel. If the source has none of this name, its first is taken. */
  readonly kernel: string;
  readonly threads: string;
  readonly backend: keyof typeof BACKENDS;
  /** As typed, by each parameter's name and type, such as `dt: f32`. */
  readonly arguments: Readonly<Record<string, string>>;
}

const ARGUMENT = 'argument.';

/** Takes what is usable of a link's or a stored draft's fields. */
export function workOf(fields: { readonly [Key in keyof Work]?: unknown }): Work {
  const text = (value: unknown, otherwise = ''): string => (typeof value === 'string' ? value : otherwise);
  const backends = Object.keys(BACKENDS) as Work['backend'][];
  return {
    source: text(fields.source).replace(/\r\n?/g, '\n'),
    kernel: text(fields.kernel),
    threads: text(fields.threads, '16'),
    backend: backends.find((name) => name === text(fields.backend).toLowerCase()) ?? backends[0],
    arguments: Object.fromEntries(Object.entries(fields.arguments ?? {}).filter(([, value]) => text(value))),
  };
}

export const isSameWork = (a: Work, b: Work): boolean => JSON.stringify(workOf(a)) === JSON.stringify(workOf(b));

/** After the #, the source is never sent to a server. */
export function hashOf({ source, arguments: typed, ...rest }: Work): string {
  const given = Object.entries(typed).map(([label, text]) => [ARGUMENT + label, text]);
  const fields = [...Object.entries(rest), ...given].filter(([, text]) => text);
  return `#${new URLSearchParams([...fields, ['source', source]])}`;
}

export function workInHash(hash: string): Work | undefined {
  const fields = new URLSearchParams(hash.slice(1));
  if (!fields.has('source')) return undefined;
  const given = [...fields].flatMap(([key, text]) =>
    key.startsWith(ARGUMENT) ? [[key.slice(ARGUMENT.length), text]] : [],
  );
  return workOf({ ...Object.fromEntries(fields), arguments: Object.fromEntries(given) });
}
