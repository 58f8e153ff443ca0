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
  readonly panel?: HTMLElement;
  step(dt: number): void;
  draw(camera: Camera): void | Promise<void>;
  dispose(): void;
}

export interface Sample {
  readonly title: string;
  readonly summary: string;
  /** The files to show, within samples/. */
  readonly sources: readonly string[];
  /** Where the camera starts, and how fast it circles by itself, in radians a second. */
  readonly view: { readonly distance: number; readonly pitch: number; readonly spin: number };
  load(): Promise<{ kernels: readonly AnyKernel[]; start(stage: Stage): Scene | Promise<Scene> }>;
}
