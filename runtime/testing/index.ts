export { compareWithGpu, type CompareOptions } from './compare.js';
export { testOnEachBackend, type BackendTestOptions, type TestBackend } from './each-backend.js';
export { assertValues, matchers } from './matchers.js';
export type { Tolerance } from './tolerance.js';
