// The part of OpenGL 4.3 and ES 3.1 that a compute host needs.
import { createContext, type Api } from './egl.js';

export const GL = {
  RENDERER: 0x1f01,
  VERSION: 0x1f02,
  COMPUTE_SHADER: 0x91b9,
  LINK_STATUS: 0x8b82,
  SHADER_STORAGE_BUFFER: 0x90d2,
  UNIFORM_BUFFER: 0x8a11,
  DYNAMIC_READ: 0x88e9,
  MAP_READ_BIT: 1,
  ALL_BARRIER_BITS: 0xffffffff,
  TEXTURE0: 0x84c0,
  TEXTURE_2D: 0x0de1,
  TEXTURE_3D: 0x806f,
  TEXTURE_MAG_FILTER: 0x2800,
  TEXTURE_MIN_FILTER: 0x2801,
  TEXTURE_WRAP_R: 0x8072,
  TEXTURE_WRAP_S: 0x2802,
  TEXTURE_WRAP_T: 0x2803,
  NEAREST: 0x2600,
  RED: 0x1903,
  RGBA: 0x1908,
  RED_INTEGER: 0x8d94,
  RGBA_INTEGER: 0x8d99,
};

/** Each function's result, then its parameters. */
const FUNCTIONS = {
  GetString: 'str uint',
  CreateShaderProgramv: 'uint uint int str*',
  GetProgramiv: 'void uint uint void*',
  GetProgramInfoLog: 'void uint int void* void*',
  UseProgram: 'void uint',
  DeleteProgram: 'void uint',
  GenBuffers: 'void int void*',
  DeleteBuffers: 'void int void*',
  BindBuffer: 'void uint uint',
  BindBufferBase: 'void uint uint uint',
  BufferData: 'void uint intptr_t void* uint',
  MapBufferRange: 'void* uint intptr_t intptr_t uint',
  UnmapBuffer: 'uint8_t uint',
  GenTextures: 'void int void*',
  DeleteTextures: 'void int void*',
  ActiveTexture: 'void uint',
  BindTexture: 'void uint uint',
  BindImageTexture: 'void uint uint int uint8_t int uint uint',
  GenSamplers: 'void int void*',
  SamplerParameteri: 'void uint uint int',
  BindSampler: 'void uint uint',
  DeleteSamplers: 'void int void*',
  PixelStorei: 'void uint int',
  TexParameteri: 'void uint uint int',
  TexStorage2D: 'void uint int uint int int',
  TexStorage3D: 'void uint int uint int int int',
  TexSubImage2D: 'void uint int int int int int uint uint void*',
  TexSubImage3D: 'void uint int int int int int int int uint uint void*',
  DispatchCompute: 'void uint uint uint',
  MemoryBarrier: 'void uint',
};

export type Gl = Record<keyof typeof FUNCTIONS, (...args: unknown[]) => any> & {
  makeCurrent(): void;
  destroy(): void;
};

/** Each call throws if it raises a GL error. */
export function openGl(api: Api): Gl {
  const { bind, makeCurrent, destroy } = createContext(api);
  makeCurrent();
  const getError = bind('glGetError', 'uint', []);
  const functions = Object.entries(FUNCTIONS).map(([name, signature]) => {
    const [result, ...parameters] = signature.split(' ');
    const native = bind(`gl${name}`, result, parameters);
    const checked = (...args: unknown[]) => {
      const value = native(...args);
      const error = getError();
      if (error) throw new Error(`gl${name} raised error 0x${error.toString(16)}`);
      return value;
    };
    return [name, checked];
  });
  return { ...Object.fromEntries(functions), makeCurrent, destroy };
}
