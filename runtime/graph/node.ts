import type { Allocation, Resource } from '../core/allocation.js';
import type { DeviceBuffer } from '../core/buffer.js';
import type { CompiledKernel } from '../core/format.js';
import type { AnyLaunch } from '../core/launch.js';
import type { Staging, CheckingRecorder } from '../core/recorder.js';
import type { GeneralKernel } from '../constants/kernel.js';

/** A value that is read afresh for each replay. */
export class Input {
  /** For code that does not load graphs. */
  readonly isGraphInput = true;
  constructor(readonly read: () => unknown) {}
}

/** A kernel whose `Const` is an input is specialised for the value that it has now. */
export function issueNow(on: CheckingRecorder, kernel: GeneralKernel, launch: AnyLaunch, args: unknown[]): void {
  on.issue(kernel?.specialise?.(args) ?? kernel, launch, args);
}

export interface Transient {
  readonly kind: 'transient';
  readonly whole: DeviceBuffer;
  /** Bytes to allocate. */
  readonly size: number;
  /** The ranges that nodes so far have written, as start and end. */
  readonly written: [number, number][];
}

/** What an allocation that has no memory of its own stands for. */
export type StandIn = Transient | { readonly kind: 'input'; readonly whole: DeviceBuffer; readonly input: Input };

export type StandIns = ReadonlyMap<Allocation, StandIn>;

/** What one node does with a buffer or image. */
export interface Use {
  /** The name that the node has for it. */
  readonly name: string;
  readonly resource: Resource | Input;
  readonly reads: boolean;
  readonly writes: boolean;
  /** Nothing of what was there before is left. */
  readonly replaces?: boolean;
}

/** Equal for two uses of the same memory. */
export const identityOf = ({ resource }: Use): object => (resource instanceof Input ? resource : resource.allocation);

export function transientOf(use: Use, standIns: StandIns): Transient | undefined {
  const standIn = standIns.get(identityOf(use) as Allocation);
  return standIn?.kind === 'transient' ? standIn : undefined;
}

export type RecordPass = (
  encoder: GPUCommandEncoder | undefined,
  resolve: (buffer: DeviceBuffer) => DeviceBuffer,
) => void;

export type Node = { readonly name: string; readonly uses: readonly Use[] } & (
  | {
      readonly kind: 'run';
      readonly kernel: CompiledKernel;
      readonly launch: AnyLaunch | Input;
      readonly args: readonly unknown[];
    }
  | { readonly kind: 'copy'; readonly from: DeviceBuffer; readonly to: DeviceBuffer; readonly staging?: Staging }
  | { readonly kind: 'clear'; readonly buffer: DeviceBuffer }
  | { readonly kind: 'pass'; readonly record: RecordPass }
);
