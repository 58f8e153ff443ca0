// In JavaScript, so that the project type-checks without the peers installed.
import { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import * as tf from '@tensorflow/tfjs-core';

export async function prepareProduct(device, a, b, side) {
  tf.registerBackend('shared-device', () => new WebGPUBackend(device, device.adapterInfo));
  for (const config of tf.getKernelsForBackend('webgpu'))
    tf.registerKernel({ ...config, backendName: 'shared-device' });
  await tf.setBackend('shared-device');
  const [left, right] = [a, b].map((numbers) => tf.tensor2d(numbers, [side, side]));
  let product;
  return {
    run() {
      product?.dispose();
      product = tf.matMul(left, right);
      tf.backend().endComputePassEncoder();
      tf.backend().submitQueue();
    },
    read: () => product.data(),
  };
}
