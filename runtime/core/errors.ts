/** What went wrong. Codes are stable; messages may change. */
export type ErrorCode =
  /** A missing, extra or ill-typed argument, or data that does not fit its type. */
  | 'argument'
  /** One buffer or image was passed twice, and is written. */
  | 'aliased'
  /** A buffer, image, graph or device was used after `dispose`. */
  | 'disposed'
  /** A buffer or image belongs to another device or graph. */
  | 'foreign'
  /** A launch that is malformed, or that the kernel does not allow. */
  | 'launch'
  /** A size past a limit of the device. */
  | 'limit'
  /** The backend cannot run this kernel or do this operation. */
  | 'unsupported'
  /** No backend that was asked for works here. */
  | 'unavailable'
  /** A compiled kernel or tuning profile from a newer release. */
  | 'version'
  /** A kernel file was loaded without the build step. */
  | 'not-compiled'
  /** A graph that cannot run as it was built. */
  | 'graph'
  /** The checked CPU backend found a fault in a kernel. */
  | 'check'
  /** The data depends on a run in which a thread threw. */
  | 'thrown'
  /** The GPU or its driver rejected the work. */
  | 'gpu'
  | 'out-of-memory'
  /** The device or context was lost. */
  | 'lost';

/** Every error that the runtime throws or rejects with. */
export class TypekernelError extends Error {
  override name = 'TypekernelError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function fail(code: ErrorCode, message: string): never {
  throw new TypekernelError(code, message);
}

export function assertWithin(what: string, value: number, limitName: string, limit: number): void {
  if (value > limit) fail('limit', `${what} is ${value}, past the limit ${limitName} of ${limit}`);
}

export function assertVersion(what: string, version: number, newest: number): void {
  if (!(version <= newest)) {
    fail('version', `${what} has format ${version}, and this typekernel reads up to ${newest}: update typekernel`);
  }
}
