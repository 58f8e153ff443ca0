import type { pipelineOptions } from '../../compiler.js';
import type { TargetName } from '../../targets/target.js';

export const EXIT = { success: 0, errors: 1, misuse: 2 } as const;

export interface Flags {
  readonly target?: TargetName[];
  readonly allowRefusals?: boolean;
  readonly warningsAsErrors?: boolean;
  readonly optimize: boolean;
  readonly checkable?: boolean;
  readonly out: string;
  readonly watch?: boolean;
  readonly json?: boolean;
}

export function buildOptions({
  target,
  allowRefusals,
  optimize,
  checkable,
  warningsAsErrors,
}: Flags): Parameters<typeof pipelineOptions>[0] {
  return {
    targets: target,
    require: allowRefusals ? [] : target,
    allowRefusals,
    optimize,
    checkable,
    warningsAsErrors,
  };
}
