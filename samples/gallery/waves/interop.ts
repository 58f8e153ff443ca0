// How three.js comes to draw from a typekernel buffer of vec4f, with nothing copied on a GPU.
import { BufferAttribute, GLBufferAttribute, WebGLRenderer } from 'three';
import { WebGPURenderer } from 'three/webgpu';
import type { Buffer, Device, vec4f } from 'typekernel';

export interface Interop {
  readonly renderer: WebGLRenderer | WebGPURenderer;
  attributeOf(buffer: Buffer<vec4f>): BufferAttribute;
}

export async function connectThree(gpu: Device, canvas: HTMLCanvasElement): Promise<Interop> {
  if (gpu.backend === 'webgpu') {
    const renderer = await new WebGPURenderer({ canvas, device: gpu.raw as GPUDevice }).init();
    // three.js has no attribute for a foreign GPUBuffer, but makes none of its own where its backend knows one already.
    const backend = renderer.backend as unknown as { get(attribute: BufferAttribute): { buffer?: unknown } };
    return {
      renderer,
      attributeOf(buffer) {
        const attribute = new BufferAttribute(new Float32Array(4 * buffer.length), 4);
        backend.get(attribute).buffer = buffer.raw;
        return attribute;
      },
    };
  }

  if (gpu.backend === 'webgl2') {
    // typekernel leaves a shared context as it found it, so the state that three.js caches stays true.
    const context = gpu.raw as WebGL2RenderingContext;
    return {
      renderer: new WebGLRenderer({ canvas, context }),
      attributeOf: ({ raw, length }) =>
        new GLBufferAttribute(raw, context.FLOAT, 4, 4, length) as unknown as BufferAttribute,
    };
  }

  // On the CPU the buffer is ordinary memory, which three.js uploads whenever the attribute's version has changed.
  return {
    renderer: new WebGLRenderer({ canvas }),
    attributeOf({ raw, byteOffset, length }) {
      const attribute = new BufferAttribute(new Float32Array(raw as ArrayBuffer, byteOffset, 4 * length), 4);
      return attribute.onUpload(() => queueMicrotask(() => (attribute.needsUpdate = true)));
    },
  };
}
