/** The name that a slip or two of the finger would turn into this one. */
export function closestTo(name: string, known: readonly string[]): string | undefined {
  const allowed = name.length > 4 ? 2 : 1;
  return known
    .filter((other) => Math.abs(other.length - name.length) <= allowed)
    .map((other) => ({ other, distance: editDistance(name.toLowerCase(), other.toLowerCase()) }))
    .filter(({ distance }) => distance <= allowed)
    .sort((a, b) => a.distance - b.distance)[0]?.other;
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, k) => k);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let k = 0; k < b.length; k++)
      row.push(Math.min(row[k] + 1, above[k + 1] + 1, above[k] + Number(a[i] !== b[k])));
    above = row;
  }
  return above[b.length];
}
