const MOST_THREADS = 2 ** 20;

export type Threads = [x: number, y: number, z: number];

/** No side starts with a zero, so `1,024` is one number. `16,384` could be one or two, and is refused. */
function withoutThousands(text: string): string {
  const plain = text.replaceAll('_', '');
  return plain.replace(
    /(?<![\d,.])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])|^[1-9]\d{0,2}(?:\s0\d\d)(?:\s\d{3})?$/g,
    (number) => {
      const groups = number.split(/[,\s]/);
      if (groups.some((group) => group.startsWith('0'))) return groups.join('');
      throw new RangeError(
        `Threads "${number}" may mean ${groups.join('')} or ${groups.join(' × ')}. Write one of those.`,
      );
    },
  );
}

export function parseThreads(text: string): Threads {
  const sides = withoutThousands(text.trim()).split(/\s*[,x×*]\s*|\s+/i);
  if (sides.length > 3 || !sides.every((side) => /^[1-9]\d*(e\d+)?$/i.test(side))) {
    throw new RangeError(`Threads must be one to three whole numbers above 0, such as "64" or "8, 8", not "${text}".`);
  }
  const [x, y = 1, z = 1] = sides.map(Number);
  if (x * y * z > MOST_THREADS) throw new RangeError(`The playground runs at most ${MOST_THREADS} threads.`);
  return [x, y, z];
}

/** How many threads the text asks for. One that cannot be read counts as 1. */
export function countThreads(text: string): number {
  try {
    return parseThreads(text).reduce((product, side) => product * side);
  } catch {
    return 1;
  }
}
