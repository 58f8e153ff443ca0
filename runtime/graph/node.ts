import type { Allocation, Resource } from '../core/allocation.js';
import type { DeviceBuffer } from '../core/buffer.js';
import type { RuntimeDevice } from '../core/device.js';
import type { CompiledKernel } from '../core/format.js';
import type { AnyLaunch } from '../core/launch.js';
import type { Staging, CheckingRecorder } from '../core/recorder.js';
import type { GeneralKernel } from '../constants/kernel.js';
import type { Level } from '../images/backend.js';
import type { DeviceImage, Region } from '../images/image.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import type { Replay } from './replay.js';

export const webGpuOf = (device: RuntimeDevice): WebGpuBackend | undefined =>
  device.backend === 'webgpu' ? (device.heap.use() as WebGpuBackend) : undefined;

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
  readonly whole: DeviceBuffer | DeviceImage;
  /** Bytes to allocate. */
  readonly size: number;
  /** Only an image has these. It shares memory only with those of the same key. */
  readonly key?: string;
  readonly allocate?: () => DeviceImage;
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

/** An image's levels have allocations of their own, and count as one here. */
export const rootOf = ({ allocation }: Resource): Allocation => allocation.root ?? allocation;

/** By a member, so that graphs do not bring the code for images. */
export const isImage = (value: unknown): value is Region => (value as Region | undefined)?.boxFor !== undefined;

/** The backend's buffer or texture. */
export const memoryOf = (resource: Resource): unknown =>
  isImage(resource) ? (resource.allocation.memory as Level).memory : resource.allocation.memory;

/** Equal for two uses of the same memory. */
export const identityOf = ({ resource }: Use): object => (resource instanceof Input ? resource : rootOf(resource));

export function transientOf(use: Use, standIns: StandIns): Transient | undefined {
  const standIn = standIns.get(identityOf(use) as Allocation);
  return standIn?.kind === 'transient' ? standIn : undefined;
}

export type RecordPass = (
  encoder: GPUCommandEncoder | undefined,
  resolve: (resource: DeviceBuffer) => Resource,
) => void;

export type Node = { readonly name: string; readonly uses: readonly Use[] } & (
  | {
      readonly kind: 'run';
      readonly kernel: CompiledKernel;
      readonly launch: AnyLaunch | Input;
      readonly args: readonly unknown[];
    }
  | { readonly kind: 'copy'; readonly from: Use['resource']; readonly to: Use['resource']; readonly staging?: Staging }
  | { readonly kind: 'mipmaps'; readonly image: Use['resource'] }
  | { readonly kind: 'clear'; readonly buffer: Use['resource'] }
  | { readonly kind: 'pass'; readonly record: RecordPass }
  /** A loop, which brings its own code so that other graphs do without it. */
  | { readonly kind: 'pass'; issue(replay: Replay, on: CheckingRecorder): void }
);
