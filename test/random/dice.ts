import type { Random } from 'fast-check';

/** A weight, and what to make. A weight of 0 or false rules it out. */
export type Option<T> = readonly [weight: number | false, make: () => T];

const EDGES = [0, 1, -1, 2, 31, 32, 33, 255, 65535, 65536, 2 ** 24 + 1, 2 ** 31 - 1, -(2 ** 31), 1 - 2 ** 31];

export class Dice {
  private names = 0;

  constructor(private readonly random: Random) {}

  int(low: number, high: number): number {
    return this.random.nextInt(low, high);
  }

  chance(percent: number): boolean {
    return this.int(0, 99) < percent;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.int(0, items.length - 1)];
  }

  choose<T>(...options: Option<T>[]): T {
    const total = options.reduce((sum, [weight]) => sum + Number(weight), 0);
    let left = this.int(1, total);
    return options.find(([weight]) => (left -= Number(weight)) <= 0)![1]();
  }

  many<T>(count: number, make: (index: number) => T): T[] {
    return Array.from({ length: count }, (_, index) => make(index));
  }

  /** An i32: often small or at an edge. */
  word(): number {
    return this.choose(
      [4, () => this.int(-9, 9)],
      [3, () => this.pick(EDGES)],
      [3, () => this.int(-(2 ** 31), 2 ** 31 - 1)],
    );
  }

  name(prefix: string): string {
    return `${prefix}${this.names++}`;
  }
}
