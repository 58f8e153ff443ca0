import type { CheckOptions } from '../cpu/check/options.js';
import type { AnyKernel } from '../lang/index.js';
import type { Profile } from './api.js';
import type { BackendName } from './backend.js';
import type { SourceLocation, Triple } from './format.js';
import { wrongArgument } from './scalars.js';

/** What a `console.log` or a failed `console.assert` in a kernel printed, a notice of dropped lines, or a checked device's warning. */
export interface LogLine {
  readonly level: 'log' | 'assert' | 'dropped' | 'warning';
  readonly kernel: string;
  readonly source: SourceLocation;
  /** The thread's `globalId`. A notice has none. */
  readonly thread?: Triple;
  readonly text: string;
}

/** How `createDevice` chooses and sets up a backend. */
export interface DeviceOptions {
  /** One backend or fail; or a list to try in order. Default: webgpu, webgl2, cpu. */
  backend?: BackendName | readonly BackendName[];
  /** Backends that cannot run all of these are passed over. */
  kernels?: readonly AnyKernel[];
  /** CPU only: report races, out-of-range access and divergent barriers. */
  check?: boolean | CheckOptions;
  /** The caller's WebGPU device. It is never destroyed. */
  device?: GPUDevice;
  /** The caller's WebGL2 context. Its state is left as it was found. */
  context?: WebGL2RenderingContext;
  /** Where WebGPU adapters come from. Default: `navigator.gpu`, or in Node the `webgpu` package. */
  gpu?: GPU;
  /** Passed to `requestAdapter`. Default: high performance, and compatibility mode if there is nothing better. */
  adapter?: GPURequestAdapterOptions;
  /** What `device.tune` gave in an earlier run of the program. */
  profile?: Profile;
  /** Takes the lines that kernels log. Default: the console. */
  log?: (line: LogLine) => void;
}

/** As in TypeScript, an object of options may hold other things too, but not only other things. */
export function assertOptions(options: unknown, names: readonly string[], what = 'options'): void {
  const wanted = `an object with some of ${names.join(', ')}`;
  if (typeof options !== 'object' || !options || Array.isArray(options)) wrongArgument(what, wanted, options);
  for (const other in options) if (!names.some((name) => name in options)) wrongArgument(what, wanted, other);
}
