import { isWritten, type AnyImageFormat, type CompiledKernel, type ImageParameter } from '../../core/format.js';
import { refuse } from '../../core/programs.js';
import { carrierOf, texelFormat } from '../../core/texels.js';
import type { Entry } from '../../webgpu/program.js';
import { viewDimensionOf } from './textures.js';

export function sampleTypeOf(format: AnyImageFormat): 'uint' | 'sint' | 'unfilterable-float' {
  const { kind } = texelFormat(format);
  return kind === 'uint' || kind === 'sint' ? kind : 'unfilterable-float';
}

/** Only the parameters of a kernel's twin for samplers have an `entry`. */
function imageEntry(parameter: ImageParameter & { entry?: Entry }): Entry {
  const { access, format: declared, entry, sizeOffset } = parameter;
  if (entry) return entry;
  if (sizeOffset) return { buffer: { type: 'storage' } };
  const viewDimension = viewDimensionOf(parameter);
  const format = declared === 'sampled' ? 'r32float' : carrierOf(declared);
  if (isWritten(access))
    return { storageTexture: { viewDimension, format, access: access === 'write' ? 'write-only' : 'read-write' } };
  return { texture: { viewDimension, sampleType: sampleTypeOf(format) } };
}

const LIMITS = [
  ['storageTexture', 'maxStorageTexturesPerShaderStage'],
  ['texture', 'maxSampledTexturesPerShaderStage'],
] as const;
/** OpenGL ES spends a sampler on every texture. */
const COMPATIBILITY_LIMITS = [...LIMITS, ['texture', 'maxSamplersPerShaderStage']] as const;
const READ_WRITE = 'readonly_and_readwrite_storage_textures';

/** The kernel with an entry for each image that it uses. Throws if those are too many for the device. */
export function withImageEntries({ limits, features }: GPUDevice, kernel: CompiledKernel): CompiledKernel {
  const entries = kernel.parameters.map((each) => each.kind === 'image' && each.access !== 'none' && imageEntry(each));
  if (!entries.some(Boolean)) return kernel;
  const isReadWrite = entries.some((entry) => entry && entry.storageTexture?.access === 'read-write');
  if (isReadWrite && globalThis.navigator?.gpu?.wgslLanguageFeatures?.has(READ_WRITE) === false)
    refuse(kernel, 'wgsl', `it loads and stores an r32 image, and this browser's WGSL lacks ${READ_WRITE}`);
  for (const [kind, limit] of features.has('core-features-and-limits') ? LIMITS : COMPATIBILITY_LIMITS) {
    const count = entries.filter((entry) => entry && kind in entry).length;
    if (count > limits[limit]) refuse(kernel, 'wgsl', `it needs ${count}, past the limit ${limit} of ${limits[limit]}`);
  }
  return { ...kernel, parameters: kernel.parameters.map((each, k) => ({ ...each, entry: entries[k] })) };
}
