/** `tf.matMul` of two square matrices, on TensorFlow.js's WebGPU backend and the given device. */
export function prepareProduct(
  device: GPUDevice,
  a: Float32Array,
  b: Float32Array,
  side: number,
): Promise<{ run(): void; read(): Promise<Float32Array> }>;
