// In JavaScript, so that the project type-checks without the peers installed.
import { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import * as tf from '@tensorflow/tfjs-core';

async function useDevice(device) {
  tf.registerBackend('shared-device', () => new WebGPUBackend(device, device.adapterInfo));
  for (const config of tf.getKernelsForBackend('webgpu'))
    tf.registerKernel({ ...config, backendName: 'shared-device' });
  await tf.setBackend('shared-device');
}

let ready;

export async function prepareProduct(device, a, b, { m, k, n, batch = 1, transposeA = false, transposeB = false }) {
  await (ready ??= useDevice(device));
  const left = tf.tensor3d(a, transposeA ? [batch, k, m] : [batch, m, k]);
  const right = tf.tensor3d(b, transposeB ? [batch, n, k] : [batch, k, n]);
  let product;
  return {
    run() {
      product?.dispose();
      product = tf.matMul(left, right, transposeA, transposeB);
    },
    submit() {
      if (!tf.backend().commandEncoder) return;
      tf.backend().endComputePassEncoder();
      tf.backend().submitQueue();
    },
    read: () => product.data(),
    dispose: () => tf.dispose([left, right, product]),
  };
}
