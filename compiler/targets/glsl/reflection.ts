// The GLSL targets' part of the reflection JSON, which docs/native.md describes.
import { LAUNCH_OFFSETS, type Triple } from '../../../runtime/core/format.js';
import { carrierOf } from '../../../runtime/core/texels.js';
import { accessesOf } from '../../analysis/access.js';
import type { Kernel } from '../../ir/nodes.js';

export type GlslBinding = {
  /** The position in the kernel's `parameters`. */
  readonly parameter: number;
  /** Counted from 0 for each kind, as GL counts binding points, image units and texture units. */
  readonly binding: number;
} & (
  | { readonly kind: 'buffer' }
  | {
      readonly kind: 'texture';
      /** The filter and the wrap mode of the unit's sampler, if the shader uses it. */
      readonly glFilter?: number;
      readonly glWrap?: number;
    }
  | {
      readonly kind: 'image';
      /** The enums that `glBindImageTexture` takes. */
      readonly glAccess: number;
      readonly glFormat: number;
    }
);

export interface GlslReflection {
  readonly workgroupSize: Triple;
  readonly uniformBinding: number;
  readonly launchOffsets: typeof LAUNCH_OFFSETS;
  /** A parameter that the shader never touches has none. */
  readonly bindings: readonly GlslBinding[];
}

/** The layout qualifier and sized internal format of those that an image unit takes. */
export const IMAGE_FORMATS: Record<string, { readonly qualifier: string; readonly glFormat: number }> = {
  rgba8unorm: { qualifier: 'rgba8', glFormat: 0x8058 },
  rgba8snorm: { qualifier: 'rgba8_snorm', glFormat: 0x8f97 },
  rgba8uint: { qualifier: 'rgba8ui', glFormat: 0x8d7c },
  rgba8sint: { qualifier: 'rgba8i', glFormat: 0x8d8e },
  rgba16uint: { qualifier: 'rgba16ui', glFormat: 0x8d76 },
  rgba16sint: { qualifier: 'rgba16i', glFormat: 0x8d88 },
  rgba16float: { qualifier: 'rgba16f', glFormat: 0x881a },
  rgba32uint: { qualifier: 'rgba32ui', glFormat: 0x8d70 },
  rgba32sint: { qualifier: 'rgba32i', glFormat: 0x8d82 },
  rgba32float: { qualifier: 'rgba32f', glFormat: 0x8814 },
  r32uint: { qualifier: 'r32ui', glFormat: 0x8236 },
  r32sint: { qualifier: 'r32i', glFormat: 0x8235 },
  r32float: { qualifier: 'r32f', glFormat: 0x822e },
  r8unorm: { qualifier: 'r8', glFormat: 0x8229 },
  rg8unorm: { qualifier: 'rg8', glFormat: 0x822b },
  r16float: { qualifier: 'r16f', glFormat: 0x822d },
  rg16float: { qualifier: 'rg16f', glFormat: 0x822f },
  rg32float: { qualifier: 'rg32f', glFormat: 0x8230 },
  // In GL the order of the channels belongs to an upload, not to the texture.
  bgra8unorm: { qualifier: 'rgba8', glFormat: 0x8058 },
};

const GL_FILTERS = { nearest: 0x2600, linear: 0x2601 };
const GL_WRAPS = { clamp: 0x812f, repeat: 0x2901, mirror: 0x8370 };
const GL_ACCESS = { read: 0x88b8, write: 0x88b9, 'read-write': 0x88ba };

export function reflect(kernel: Kernel, workgroupSize: Triple): GlslReflection {
  const accesses = accessesOf(kernel.body);
  const used = { buffer: 0, texture: 0, image: 0 };
  const bindings = kernel.parameters.flatMap((variable, parameter): GlslBinding[] => {
    const { type, space, sampler, aliasOf } = variable;
    const access = accesses.get(variable) ?? 'none';
    if (space === 'uniform' || access === 'none') return [];
    if (type.kind !== 'image') return [{ parameter, kind: 'buffer', binding: used.buffer++ }];
    if (sampler) {
      const [glFilter, glWrap] = [GL_FILTERS[sampler.filter], GL_WRAPS[sampler.address]];
      return [{ parameter, kind: 'texture', binding: used.texture++, glFilter, glWrap }];
    }
    // A texture unit reads every format.
    if (type.format === 'sampled' || (access === 'read' && !aliasOf && carrierOf(type.format) !== type.format))
      return [{ parameter, kind: 'texture', binding: used.texture++ }];
    const { glFormat } = IMAGE_FORMATS[type.format];
    return [{ parameter, kind: 'image', binding: used.image++, glAccess: GL_ACCESS[access], glFormat }];
  });
  return { workgroupSize, uniformBinding: 0, launchOffsets: LAUNCH_OFFSETS, bindings };
}

/** A sampler or an alias is a parameter only inside the compiler. A host binds its image. */
export function forHosts({ parameters }: Kernel, reflection: GlslReflection): GlslReflection {
  const bindings = reflection.bindings.map((entry) => {
    const { sampler, aliasOf = sampler?.texture } = parameters[entry.parameter];
    return aliasOf ? { ...entry, parameter: parameters.indexOf(aliasOf) } : entry;
  });
  return { ...reflection, bindings };
}
