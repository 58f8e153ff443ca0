import type { AnyBuffer } from 'typekernel';
import { BACKGROUND, DOT_VERTICES, uniformsOf, type Layer, type Painter } from './layer.js';
import type { Camera } from './camera.js';

const SHADER = /* wgsl */ `
struct Look { projection: mat4x4f, palette: mat4x4f, pixel: vec2f, radius: f32, shape: f32 }
@group(0) @binding(0) var<uniform> look: Look;

struct Vertex { @builtin(position) clip: vec4f, @location(0) color: vec3f, @location(1) corner: vec2f }

@vertex fn place(@builtin(vertex_index) index: u32, @location(0) position: vec3f, @location(1) tint: vec3f) -> Vertex {
  let centre = look.projection * vec4f(position, 1);
  let pixels = look.radius / centre.w;
  let size = select(1, max(pixels, 1), look.shape == 1);
  let corner = select(vec2f(0), vec2f(vec2u(index & 1, index >> 1)) * 2 - 1, look.shape == 1);
  let light = select(pow(pixels / size, 2), 1, look.shape == 2);
  let color = max((look.palette * vec4f(tint, 1)).rgb, vec3f(0)) * light;
  return Vertex(centre + vec4f(corner * size * look.pixel * centre.w, 0, 0), color, corner);
}

@fragment fn shade(vertex: Vertex) -> @location(0) vec4f {
  let glow = max(1 - dot(vertex.corner, vertex.corner), 0);
  return vec4f(vertex.color * glow * glow, 1);
}`;

/** Light adds up, but ever more slowly as a pixel nears white. */
const SCREEN: GPUBlendState = { color: { srcFactor: 'one-minus-dst', dstFactor: 'one' }, alpha: {} };
const DEPTH_FORMAT = 'depth24plus';

function prepareLayer(
  device: GPUDevice,
  format: GPUTextureFormat,
  layer: Layer,
): (pass: GPURenderPassEncoder, camera: Camera) => void {
  const { shape, positions, tints, tintOffset = 0, drawArguments } = layer;
  const solid = typeof shape !== 'string';
  const module = device.createShaderModule({ code: SHADER });
  const layoutOf = ({ type }: AnyBuffer, shaderLocation: number, offset: number): GPUVertexBufferLayout => ({
    arrayStride: type.stride,
    stepMode: shape === 'dots' ? 'instance' : 'vertex',
    attributes: [{ format: 'float32x3', shaderLocation, offset }],
  });
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module, buffers: [layoutOf(positions, 0, 0), layoutOf(tints, 1, tintOffset)] },
    fragment: { module, targets: [{ format, blend: solid ? undefined : SCREEN }] },
    primitive: { topology: solid ? 'triangle-list' : shape === 'dots' ? 'triangle-strip' : 'point-list' },
    depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: solid, depthCompare: 'less' },
  });
  const allocate = (size: number, usage: number): GPUBuffer =>
    device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
  const uniforms = allocate(144, GPUBufferUsage.UNIFORM);
  const group = device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: [{ binding: 0, resource: { buffer: uniforms } }],
  });
  const indices = allocate(solid ? shape.byteLength : 0, GPUBufferUsage.INDEX);
  if (solid) device.queue.writeBuffer(indices, 0, shape);

  return (pass, camera) => {
    device.queue.writeBuffer(uniforms, 0, uniformsOf(layer, camera));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    [positions, tints].forEach(({ raw, byteOffset }, slot) => pass.setVertexBuffer(slot, raw as GPUBuffer, byteOffset));
    if (solid) {
      pass.setIndexBuffer(indices, 'uint32');
      pass.drawIndexed(shape.length);
    } else if (drawArguments) pass.drawIndirect(drawArguments.raw as GPUBuffer, drawArguments.byteOffset);
    else if (shape === 'dots') pass.draw(DOT_VERTICES, positions.length);
    else pass.draw(positions.length);
  };
}

export function webgpuPainter(device: GPUDevice, canvas: HTMLCanvasElement, layers: readonly Layer[]): Painter {
  const context = canvas.getContext('webgpu') as GPUCanvasContext;
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });
  const draws = layers.map((layer) => prepareLayer(device, format, layer));
  let depth: GPUTexture | undefined;

  return (camera) => {
    const { width, height } = camera;
    if (depth?.width !== width || depth.height !== height) {
      depth?.destroy();
      depth = device.createTexture({
        size: [width, height],
        format: DEPTH_FORMAT,
        usage: GPUTextureUsage.RENDER_ATTACHMENT,
      });
    }
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [
        {
          view: context.getCurrentTexture().createView(),
          clearValue: [...BACKGROUND, 1],
          loadOp: 'clear',
          storeOp: 'store',
        },
      ],
      depthStencilAttachment: {
        view: depth.createView(),
        depthClearValue: 1,
        depthLoadOp: 'clear',
        depthStoreOp: 'discard',
      },
    });
    for (const draw of draws) draw(pass, camera);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}
