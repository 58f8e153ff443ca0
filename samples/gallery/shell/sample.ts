import type { AnyKernel, Device } from 'typekernel';
import type { Camera } from '../drawing/camera.js';

/** What the page gives a sample. */
export interface Stage {
  readonly gpu: Device;
  /** On WebGL2 it holds the device's context. Otherwise it has none yet. */
  readonly canvas: HTMLCanvasElement;
  /** A sample's full count of something, cut to what the page asks for. */
  scaled(count: number): number;
  restart(): void;
}

/** A sample while it runs. */
export interface Scene {
  readonly canvas: HTMLCanvasElement;
  /** How much it computes. */
  readonly caption: string;
  /** The threads of its kernels' runs, by which WebGPU chooses among their variants. */
  readonly threads: number;
  /** By name, the kernels that have another number. */
  readonly otherThreads?: Readonly<Record<string, number>>;
  /** The picture does not turn. */
  readonly isFlat?: boolean;
  readonly panel?: HTMLElement;
  step(dt: number): void;
  /** While the page is paused, it draws without steps: when the camera or a setting has changed. */
  draw(camera: Camera, isPaused: boolean): void | Promise<void>;
  dispose(): void;
}

/** A sample's scene.ts. */
export interface SampleModule {
  readonly kernels: readonly AnyKernel[];
  /** They belong to no scene, so they outlast a change of backend or size. */
  readonly controls: readonly HTMLElement[];
  start(stage: Stage): Scene | Promise<Scene>;
}

export interface Sample {
  readonly title: string;
  readonly summary: string;
  /** The files to show, within samples/. */
  readonly sources: readonly string[];
  /** Where the camera starts, and how fast it circles by itself, in radians a second. */
  readonly view: { readonly distance: number; readonly pitch: number; readonly spin: number };
  load(): Promise<SampleModule>;
}
