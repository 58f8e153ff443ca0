// Draws one level onto another, which converts its format, or averages it to a smaller size.
import { memoize } from '../../core/layout.js';
import { isSrgb } from '../../core/texels.js';
import type { WebGpuBackend } from '../../webgpu/backend.js';
import { track, watch, type Tracked } from '../../webgpu/tracked.js';
import { assertUsage, viewDimensionOf, viewOf, type GpuLevel } from './textures.js';
import { sampleTypeOf } from './entries.js';

const FRAGMENT_STAGE = 0x2;

const shrink = (halvesDepth: boolean): string => `
  let size = ${halvesDepth ? 'vec3i(textureDimensions(source))' : 'vec3i(vec2i(textureDimensions(source)), 1)'};
  let half = max(size / 2, vec3i(1));
  let start = ${halvesDepth ? 'at' : 'vec3i(at.xy, 0)'} * size;
  let first = start / half;
  let last = (start + size - 1) / half;
  var sum = vec4f();
  for (var z = first.z; z <= last.z; z++) { for (var y = first.y; y <= last.y; y++) { for (var x = first.x; x <= last.x; x++) {
    let k = vec3i(x, y, z);
    let share = vec3f(min((k + 1) * half, start + size) - max(k * half, start)) / vec3f(size);
    sum += share.x * share.y * share.z * fetch(${halvesDepth ? 'k' : 'vec3i(x, y, at.z)'});
  } } }
  return sum;`;

const present = (curves: boolean): string => `
  let color = saturate(fetch(at));
  let rgb = ${curves ? 'select(1.055 * pow(color.rgb, vec3f(1 / 2.4)) - 0.055, color.rgb * 12.92, color.rgb <= vec3f(0.0031308))' : 'color.rgb'};
  return vec4f(rgb * color.a, color.a);`;

export type Blit = 'copy' | 'shrink' | 'present';

function shaderFor({ shape }: GpuLevel, blit: Blit): string {
  const dimension = viewDimensionOf(shape);
  const scalar = { uint: 'u32', sint: 'i32', 'unfilterable-float': 'f32' }[sampleTypeOf(shape.format)];
  const position = { '2d': 'at.xy', '3d': 'at', '2d-array': 'at.xy, at.z' }[dimension];
  const body = {
    copy: 'return fetch(at);',
    shrink: shrink(dimension === '3d'),
    present: present(isSrgb(shape.format)),
  };
  return `
@group(0) @binding(0) var source: texture_${dimension.replace('-', '_')}<${scalar}>;
struct Corner { @builtin(position) position: vec4f, @location(0) @interpolate(flat, either) layer: u32 }
@vertex fn corner(@builtin(vertex_index) k: u32, @builtin(instance_index) layer: u32) -> Corner {
  return Corner(vec4f(select(-1.0, 3.0, k == 1), select(-1.0, 3.0, k == 2), 0, 1), layer);
}
fn fetch(at: vec3i) -> vec4<${scalar}> { return textureLoad(source, ${position}, 0); }
@fragment fn shade(corner: Corner) -> @location(0) vec4<${scalar}> {
  let at = vec3i(vec2i(corner.position.xy), i32(corner.layer));
  ${body[blit]}
}`;
}

type Pipeline = Tracked & { readonly handle: GPURenderPipeline; readonly layout: GPUBindGroupLayout };

const pipelinesOf = memoize((_: GPUDevice) => new Map<string, Pipeline>());

function pipelineFor(device: GPUDevice, from: GpuLevel, format: GPUTextureFormat, blit: Blit): Pipeline {
  const texture = { viewDimension: viewDimensionOf(from.shape), sampleType: sampleTypeOf(from.shape.format) };
  const key = [blit, texture.viewDimension, from.shape.format, format].join();
  const pipelines = pipelinesOf(device);
  const create = (): Omit<Pipeline, keyof Tracked> & { internal: boolean } => {
    const module = device.createShaderModule({ code: shaderFor(from, blit) });
    const layout = device.createBindGroupLayout({ entries: [{ binding: 0, visibility: FRAGMENT_STAGE, texture }] });
    const handle = device.createRenderPipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      vertex: { module },
      fragment: { module, targets: [{ format }] },
    });
    return { handle, layout, internal: true };
  };
  if (!pipelines.has(key)) pipelines.set(key, track(device, create));
  return pipelines.get(key)!;
}

export function blit({ raw: device, stream }: WebGpuBackend, from: GpuLevel, to: GpuLevel, kind: Blit = 'copy'): void {
  assertUsage(to, 'RENDER_ATTACHMENT');
  const { handle } = to.memory;
  const pipeline = pipelineFor(device, from, handle.format, kind);
  const replaces = to.levels.length === 1;
  stream.use([{ memory: pipeline }, { memory: from.memory }, { memory: to.memory, writes: true, replaces }]);
  // A bad group or view fails the submit that uses it, which is where the error is reported.
  void watch(device, () => {
    const entries = [{ binding: 0, resource: viewOf(from).view }];
    const group = device.createBindGroup({ layout: pipeline.layout, entries });
    const isSolid = handle.dimension === '3d';
    for (let layer = 0; layer < to.shape.size[2]; layer++) {
      const view = handle.createView({
        baseMipLevel: to.index,
        mipLevelCount: 1,
        ...(!isSolid && { dimension: '2d', baseArrayLayer: layer }),
      });
      const pass = stream.encoder().beginRenderPass({
        colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store', ...(isSolid && { depthSlice: layer }) }],
      });
      pass.setPipeline(pipeline.handle);
      pass.setBindGroup(0, group);
      pass.draw(3, 1, 0, layer);
      pass.end();
    }
  });
}
