// What to suggest for a name that is not known.
import { closestTo } from '../../../runtime/core/closest.js';
import type { Session } from '../lowering/session.js';

/** What `typekernel` exports beside the language. The compiler does not read their source. */
export const HOST_EXPORTS: readonly string[] = [
  ...[
    'createDevice',
    'specialise',
    'Device',
    'DeviceOptions',
    'BackendName',
    'Limits',
    'ImageRegion',
    'PassedOver',
    'Profile',
    'LogLine',
  ],
  ...['AnyBuffer', 'Buffer', 'BufferOf', 'Image', 'Arguments', 'Input', 'Launch', 'Recorder'],
  ...['columns', 'ColumnsBuffer', 'ColumnsType'],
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
