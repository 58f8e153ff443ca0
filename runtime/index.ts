export * from './lang/index.js';
export type { AnyBuffer, Buffer, Device, Image, Launch, PassedOver, Profile, Recorder } from './core/api.js';
export type { BackendName, Limits } from './core/backend.js';
export { createDevice } from './core/create-device.js';
export { TypekernelError, type ErrorCode } from './core/errors.js';
export type { Arguments, BufferOf, Input } from './core/host-types.js';
export type { DeviceOptions, LogLine } from './core/options.js';
export type { Graph, GraphBuilder, GraphInput, GraphNode, PassOptions } from './graph/api.js';
