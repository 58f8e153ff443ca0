/** Counts, by runner and then by outcome. */
export type Tally = Record<string, Record<string, number>>;

export function addTo(tally: Tally, more: Tally): void {
  for (const [row, counts] of Object.entries(more)) {
    tally[row] ??= {};
    for (const [name, count] of Object.entries(counts)) tally[row][name] = (tally[row][name] ?? 0) + count;
  }
}

export function tallyText(tally: Tally): string {
  const line = (counts: Record<string, number>) =>
    Object.keys(counts)
      .sort()
      .map((name) => `${counts[name]} ${name}`)
      .join(', ');
  return Object.entries(tally)
    .map(([row, counts]) => `${row}: ${line(counts)}`)
    .join('\n');
}
