// How three.js comes to draw from a typekernel buffer of vec4f or an image, with nothing copied on a GPU.
import { BufferAttribute, DataTexture, ExternalTexture, GLBufferAttribute, LinearFilter } from 'three';
import { PerspectiveCamera, SRGBColorSpace, Vector2, WebGLRenderer, type Scene, type Texture } from 'three';
import { WebGPURenderer } from 'three/webgpu';
import type { Buffer, Device, Image, vec4f } from 'typekernel';
import { FIELD_OF_VIEW, type Camera } from '../drawing/camera.js';

interface Interop {
  readonly renderer: WebGLRenderer | WebGPURenderer;
  attributeOf(buffer: Buffer<vec4f>): BufferAttribute;
  textureOf(image: Image<'rgba8unorm-srgb'>): Texture;
}

const externalTextureOf = ({ raw }: Image<'rgba8unorm-srgb'>): Texture => new ExternalTexture(raw);

async function interopFor(gpu: Device, canvas: HTMLCanvasElement): Promise<Interop> {
  if (gpu.backend === 'webgpu') {
    const renderer = await new WebGPURenderer({ canvas, device: gpu.raw as GPUDevice }).init();
    // three.js has no attribute for a foreign GPUBuffer, but makes none of its own where its backend knows one already.
    const backend = renderer.backend as unknown as { get(attribute: BufferAttribute): { buffer?: unknown } };
    return {
      renderer,
      textureOf: externalTextureOf,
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
      textureOf: externalTextureOf,
      attributeOf: ({ raw, length }) =>
        new GLBufferAttribute(raw, context.FLOAT, 4, 4, length) as unknown as BufferAttribute,
    };
  }

  if (!canvas.getContext('webgl2'))
    throw new Error('three.js needs WebGL to draw what the CPU computes, and this browser has no WebGL.');
  // On the CPU each is ordinary memory, which three.js uploads whenever its version has changed.
  return {
    renderer: new WebGLRenderer({ canvas }),
    attributeOf({ raw, byteOffset, length }) {
      const attribute = new BufferAttribute(new Float32Array(raw as ArrayBuffer, byteOffset, 4 * length), 4);
      return attribute.onUpload(() => queueMicrotask(() => (attribute.needsUpdate = true)));
    },
    textureOf({ raw, width, height }) {
      const texture = new DataTexture(new Uint8Array(raw as ArrayBuffer), width, height);
      const onUpdate = (): void => queueMicrotask(() => (texture.needsUpdate = true));
      return Object.assign(texture, {
        colorSpace: SRGBColorSpace,
        magFilter: LinearFilter,
        needsUpdate: true,
        onUpdate,
      });
    },
  };
}

export async function connectThree(
  gpu: Device,
  canvas: HTMLCanvasElement,
): Promise<Interop & { render(world: Scene, camera: Camera): void }> {
  const interop = await interopFor(gpu, canvas);
  const { renderer } = interop;
  const view = new PerspectiveCamera(FIELD_OF_VIEW);
  return {
    ...interop,
    render(world, { eye, width, height }) {
      const size = renderer.getSize(new Vector2());
      if (size.x !== width || size.y !== height) renderer.setSize(width, height, false);
      Object.assign(view, { aspect: width / height, zoom: Math.min(width / height, 1) }).updateProjectionMatrix();
      view.position.set(eye.x, eye.y, eye.z);
      view.lookAt(0, 0, 0);
      renderer.render(world, view);
    },
  };
}
