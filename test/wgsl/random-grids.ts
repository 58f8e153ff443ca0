// Small kernels over a grid, of the kinds that are coarsened and specialised: guards, neighbours, loops and branches.
import fc from 'fast-check';

export interface GridKernel {
  /** The arguments of `kernel(…)`. Its parameters are `a`, `b`, `out`, `total`, `w`, `h` and `n`. */
  readonly source: string;
  /** The same in plain JavaScript: the body of a function of `x`, `y` and those parameters. */
  readonly script: string;
  readonly isFlat: boolean;
}

export function gridKernel(seed: number): GridKernel {
  const dice = fc.sample(fc.noBias(fc.nat(1000)), { seed, numRuns: 2000 });
  const pick = <T>(...options: T[]): T => options[dice.pop()! % options.length];
  const isFlat = pick(true, false, false);
  let counters = 0;

  const offset = (open: string[]) => pick('0', '1', '-1', '2', 'n', ...open, ...open);
  const coordinate = (id: string, size: string, open: string[]) => {
    const moved = `(${id} + ${offset(open)})`;
    return pick(
      id,
      id,
      moved,
      `Math.min(Math.max(${moved}, 0), ${size} - 1)`,
      `((${moved} + ${size}) % ${size})`,
      pick(id, ...open),
    );
  };
  const index = (open: string[]) => {
    const [column, row] = [coordinate('x', 'w', open), coordinate('y', 'h', open)];
    return pick(
      `${row} * w + ${column}`,
      `${row} * w + ${column}`,
      `${column} * h + ${row}`,
      row,
      column,
      '(sum & 31)',
      `flat + ${offset(open)}`,
      `(y + ${offset(open)}) * w + x + ${offset(open)}`,
    );
  };
  const value = (open: string[]) =>
    pick(
      `«a|${index(open)}»`,
      `«a|${index(open)}»`,
      `«b|${index(open)}»`,
      'x + 3 * y',
      'own',
      offset(open),
      neighbour(),
    );
  const neighbour = () =>
    `(${pick('x > 0', 'x > 1', 'y > 0', 'x < w - 1', 'x - 1 >= 0')} ? «a|${pick('flat - 1', 'flat - 2', 'flat - 64', 'flat + 1', 'y * w + x - 1')}» : 0)`;
  const test = (open: string[]): string =>
    pick(
      `y + ${offset(open)} < h`,
      `y + ${offset(open)} >= 0`,
      `x > ${offset(open)}`,
      `x + ${offset(open)} < w`,
      'y !== 0',
      'x === 3',
      'n > 2',
      '(sum & 1) === 0',
      `y < h - 1 && ${value(open)} > 40`,
    );

  const search = (open: string[]) =>
    pick(
      `let low = ${offset([])}; let high = ${pick('w', 'w * h', 'a.length', 'a.length + 1')}; while (low < high) { const middle = (low + high) >> 1; if («a|middle + ${pick('0', '0', '1')}» < (sum & 127)) low = middle + 1; else high = middle; } sum ^= low;`,
      `let best = ${offset([])}; for (let j = 0; j < w; j++) if («b|y * w + j» > «b|y * w + best») best = j + ${offset(open)}; sum ^= best;`,
      `let at = x; for (let j = 0; j < n; j++) { sum ^= «a|at»; at = ${pick('(at + 7) % w', 'at + y', 'at >> 1', 'at - 1')}; }`,
      `const end = «b|y» ${pick('>> 3', '- 30', '+ 0')}; for (let j = ${pick('0', '«a|x» >> 4', '(«a|x» >> 3) - 5')}; j < end; j++) { ${pick('', 'if («b|j» > 70) continue;')} sum = (sum * 3 + «a|j») & 0xffff; }`,
      `let node = ${pick('0', '0', '1')}; while (node < ${pick('7', '8', '16')}) node = 2 * node + («a|node + y» < (sum & 127) ? ${pick('1 : 2', '2 : 1', '1 : 3')}); sum ^= node;`,
      `const u = Math.floor(«a|x» * 0.25 - 4); const v = Math.floor(«b|y» * 0.125 - 2); ${pick('', 'if (u >= 0 && u < w && v >= 0 && v < h)', 'if (!(u < 0 || u >= w || v >= h))')} sum ^= «a|v * w + ${pick('u', 'Math.min(Math.max(u, 0), w - 1)')}»;`,
    );

  const statement = (open: string[], depth: number): string => {
    const kind = pick(
      'add',
      'add',
      'store',
      'tally',
      'jump',
      'search',
      ...(depth > 0 ? ['if', 'else', 'for', 'for'] : []),
    );
    if (kind === 'add') return `sum = (sum * 3 + (${value(open)})) & 0xffff;`;
    if (kind === 'store') return `own = (own + sum + (${value(open)})) & 0xffff;`;
    if (kind === 'tally') return pick('tally(sum & 7);', `sum ^= ${value(open)};`);
    if (kind === 'search') return `{ ${search(open)} }`;
    if (kind === 'jump')
      return `if (${test(open)}) ${pick('return', ...(open.length > 0 ? ['continue', 'continue', 'continue', 'break'] : []))};`;
    if (kind !== 'for')
      return `if (${test(open)}) { ${block(open, depth - 1)} }${kind === 'else' ? ` else { ${block(open, depth - 1)} }` : ''}`;
    const k = `k${counters++}`;
    const head = pick(
      `-1; ${k} <= 1; ${k}++`,
      `0; ${k} < n; ${k}++`,
      `0; ${k} < w; ${k} += 2`,
      `y; ${k} < h; ${k} += 3`,
      `-2; ${k} <= n; ${k}++`,
    );
    return `for (let ${k} = ${head}) { ${block([...open, k], depth - 1)} }`;
  };
  const block = (open: string[], depth: number): string =>
    Array.from({ length: pick(1, 2, 2) }, () => statement(open, depth)).join(' ');

  const guard = pick(
    '',
    'x >= w || y >= h',
    'x >= w || y >= h',
    'x < 1 || y < 1 || x >= w - 1 || y >= h - 1',
    'y <= n || h <= y',
    'x + y > w',
  );
  const work = `${guard && `if (${guard}) return;`} let sum = x; ${block([], 2)} ${statement([], 2)}`;
  // Half of them only write their element, so that a thread may run twice.
  const body = pick(`${work} own += sum;`, `let kept = 0; ${work.replaceAll('own', 'kept')} own = kept + sum;`);
  const size = pick('i32', 'i32', 'u32');
  // A product with a u32 has no certain sign, so such kernels convert their sizes.
  const sizes = size === 'u32' ? 'const w = i32(width), h = i32(height);' : 'const w = width, h = height;';
  const ids = isFlat
    ? `const flat = globalId.x, pitch = 8 * total.length, ${pick('x = flat % 64, y = flat >> 6', 'x = flat % pitch, y = Math.floor(flat / pitch)')};`
    : 'const { x, y } = globalId, flat = y * 64 + x;';
  const inKernel = body
    .replace(/«(\w)\|(.*?)»/g, '$1[$2]')
    .replaceAll('own', isFlat ? 'out[globalId.x]' : 'out[y * 64 + x]')
    .replace(/tally\((.*?)\)/g, 'total[$1].add(1)');
  return {
    source: `(a: readonly i32[], b: readonly i32[], out: i32[], total: Atomic<i32>[], width: ${size}, height: ${size}, n: i32) => { ${sizes} ${ids} ${inKernel} }`,
    script: `const flat = y * 64 + x; ${body}`
      .replace(/«(\w)\|(.*?)»/g, '($1[$2] ?? 0)')
      .replaceAll('own', 'out[y * 64 + x]')
      .replace(/tally\((.*?)\)/g, 'total[$1]++'),
    isFlat,
  };
}
