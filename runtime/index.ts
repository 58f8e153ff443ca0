export * from './lang/index.js';
export { TypekernelError, type ErrorCode } from './core/errors.js';
export type { BackendName, Limits } from './core/backend.js';
export type { DeviceOptions, LogLine } from './core/options.js';
