// What to suggest for a name that is not known.
import type { Session } from '../lowering/session.js';

/** What `typekernel` exports beside the language. The compiler does not read their source. */
export const HOST_EXPORTS: readonly string[] = [
  ...['createDevice', 'Device', 'DeviceOptions', 'BackendName', 'Limits', 'PassedOver', 'Profile', 'LogLine'],
  ...['AnyBuffer', 'Buffer', 'BufferOf', 'Image', 'Arguments', 'Input', 'Launch', 'Recorder'],
  ...['Graph', 'GraphBuilder', 'GraphInput', 'GraphNode', 'PassOptions'],
  ...['TypekernelError', 'ErrorCode', 'CheckError', 'CheckOptions', 'Finding', 'FindingSite'],
];

export function languageExports(session: Session): string[] {
  return session.checker.getExportsOfModule(session.languageModule('index.ts')).map(({ name }) => name);
}

export const packageExports = (session: Session): string[] => [...languageExports(session), ...HOST_EXPORTS];

/** The advice for a name that is neither declared nor imported. */
export function fixForUnknown(session: Session, name: string, others: readonly string[] = []): string {
  const ours = languageExports(session);
  if (ours.includes(name)) return `Import it: import { ${name} } from 'typekernel'.`;
  const meant = closestTo(name, [...others, ...ours]);
  return meant ? `Did you mean ${meant}?` : 'Check its spelling, and declare or import it.';
}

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
