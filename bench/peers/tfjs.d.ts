import type { MatmulOptions } from 'typekernel/primitives';

/** `tf.matMul`, on TensorFlow.js's WebGPU backend and the given device. `submit` sends the runs that it has gathered. */
export function prepareProduct(
  device: GPUDevice,
  a: Float32Array,
  b: Float32Array,
  shape: MatmulOptions,
): Promise<{ run(): void; submit(): void; read(): Promise<Float32Array>; dispose(): void }>;
