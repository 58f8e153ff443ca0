// Outside a kernel these describe a launch of one thread.
import type { i32 } from './scalars.js';
import { vec3i } from './vectors.js';

/** This thread's place in the launch. */
export const globalId: vec3i = /* @__PURE__ */ vec3i(0);
/** This thread's place in its workgroup. */
export const localId: vec3i = /* @__PURE__ */ vec3i(0);
/** `localId`, counted along x, then y, then z. */
export const localIndex: i32 = 0;
/** This workgroup's place in the launch. */
export const workgroupId: vec3i = /* @__PURE__ */ vec3i(0);
/** The threads in a workgroup. */
export const workgroupSize: vec3i = /* @__PURE__ */ vec3i(1);
/** The workgroups in the launch. */
export const numWorkgroups: vec3i = /* @__PURE__ */ vec3i(1);
/** The threads that the launch asked for. */
export const threadCount: vec3i = /* @__PURE__ */ vec3i(1);
/** The threads in a subgroup: a power of two from 4 to 128, which the device chooses. */
export const subgroupSize: i32 = 1;
/** This thread's place in its subgroup. */
export const subgroupInvocationId: i32 = 0;
