// A WebGL2 context over the driver's own OpenGL ES 3, for a machine that has a GPU and no browser. It has the calls that
// the backend and the benchmarks make, and adds only what they rely on: objects for names, and storage that starts as zeros.
import koffi from 'koffi';
import { createContext } from './egl.js';
import { ENUMS } from './webgl2-enums.js';

class GlObject {
  constructor(readonly name: unknown) {}

  get [Symbol.toStringTag]() {
    return this.constructor.name;
  }
}

const KINDS = {
  Buffer: class WebGLBuffer extends GlObject {},
  Texture: class WebGLTexture extends GlObject {},
  Sampler: class WebGLSampler extends GlObject {},
  Framebuffer: class WebGLFramebuffer extends GlObject {},
  VertexArray: class WebGLVertexArrayObject extends GlObject {},
  TransformFeedback: class WebGLTransformFeedback extends GlObject {},
  Program: class WebGLProgram extends GlObject {},
};
type Kind = keyof typeof KINDS;

/** Calls that are the same in both APIs, by their parameters: `i`nteger, `b`oolean, `f`loat, `o`ffset or `p`ointer. */
const SAME = {
  '': 'endTransformFeedback flush finish',
  i: `activeTexture beginTransformFeedback bindVertexArray blendEquation clear compileShader deleteProgram deleteShader
    depthFunc disable disableVertexAttribArray enable enableVertexAttribArray linkProgram readBuffer useProgram`,
  ii: `attachShader bindBuffer bindFramebuffer bindSampler bindTexture bindTransformFeedback blendEquationSeparate
    blendFunc uniform1i uniform1ui vertexAttribDivisor`,
  iii: 'bindBufferBase drawArrays samplerParameteri texParameteri uniform2i uniformBlockBinding',
  iiii: 'blendFuncSeparate drawArraysInstanced scissor viewport',
  iiiii: 'framebufferTexture2D framebufferTextureLayer texStorage2D uniform4i',
  iiiiii: 'texStorage3D',
  iiiiiiii: 'copyTexSubImage2D',
  iiiiiip: 'readPixels',
  iiiiiiiip: 'texSubImage2D texImage2D',
  iiiiiiiiiip: 'texSubImage3D',
  iiioo: 'bindBufferRange',
  iiooo: 'copyBufferSubData',
  iiiio: 'vertexAttribIPointer',
  iiibio: 'vertexAttribPointer',
  iip: 'clearBufferfv clearBufferuiv',
  bbbb: 'colorMask',
  if: 'uniform1f',
  ifff: 'uniform3f',
  p: 'deleteSync',
};
const TYPES: Record<string, string> = { i: 'int', b: 'uint8_t', f: 'float', o: 'intptr_t', p: 'void *', s: 'str' };

/** The driver's names start with `GL_`. */
const EXTENSIONS = ['EXT_color_buffer_float', 'EXT_float_blend', 'OES_texture_float_linear'];

const BINDINGS: [RegExp, Kind][] = [
  [/^(DRAW|READ)_FRAMEBUFFER_BINDING$/, 'Framebuffer'],
  [/BUFFER_BINDING$/, 'Buffer'],
  [/^TEXTURE_BINDING/, 'Texture'],
  [/^SAMPLER_BINDING$/, 'Sampler'],
  [/^VERTEX_ARRAY_BINDING$/, 'VertexArray'],
  [/^TRANSFORM_FEEDBACK_BINDING$/, 'TransformFeedback'],
  [/^CURRENT_PROGRAM$/, 'Program'],
];
const KIND_BOUND = new Map(
  Object.entries(ENUMS).flatMap(
    ([name, value]) =>
      BINDINGS.find(([like]) => like.test(name))
        ?.slice(1)
        .map((kind) => [value, kind as Kind]) ?? [],
  ),
);
const nameOf = (value: number, like: RegExp): string =>
  Object.keys(ENUMS).find((name) => ENUMS[name] === value && like.test(name)) ?? '';
const LENGTHS = { [ENUMS.VIEWPORT]: 4, [ENUMS.COLOR_WRITEMASK]: 4, [ENUMS.MAX_VIEWPORT_DIMS]: 2 };

export function createWebgl2(): WebGL2RenderingContext {
  Object.assign(globalThis, { WebGLBuffer: KINDS.Buffer });
  const context = createContext('glsl310es');
  const bound = new Map<string, (...args: any[]) => any>();
  const call = (name: string, parameters: string, result = 'void') => {
    if (!bound.has(name)) {
      const types = [...parameters].map((letter) => TYPES[letter]);
      const native = context.bind(`gl${name[0].toUpperCase()}${name.slice(1)}`, result, types);
      const convert = (value: any, k: number) => {
        if (parameters[k] === 'p') return typeof value === 'number' ? BigInt(value) : value;
        return value instanceof GlObject ? value.name : parameters[k] === 's' ? value : Number(value);
      };
      bound.set(name, (...args) => {
        context.makeCurrent();
        return native(...args.map(convert));
      });
    }
    return bound.get(name)!;
  };

  const answer = new Int32Array(4);
  const ask = (name: string, ...args: unknown[]): number => {
    call(name, `${'i'.repeat(args.length)}p`)(...args, answer);
    return answer[0];
  };
  const log = (name: string, object: unknown): string => {
    const text = Buffer.alloc(1 << 14);
    call(name, 'iipp')(object, text.length, answer, text);
    return text.toString('utf8', 0, answer[0]);
  };
  const objects = new Map<string, GlObject>();
  const objectOf = (kind: Kind, name: number): GlObject | null => {
    if (name && !objects.has(kind + name)) objects.set(kind + name, new KINDS[kind](name));
    return objects.get(kind + name) ?? null;
  };
  const getString = call('getString', 'i', 'str');
  const extensions = getString(ENUMS.EXTENSIONS).split(' ');
  const unpacking = new Map([ENUMS.UNPACK_FLIP_Y_WEBGL, ENUMS.UNPACK_PREMULTIPLY_ALPHA_WEBGL].map((name) => [name, 0]));

  const gl: any = {
    ...ENUMS,
    canvas: new EventTarget(),
    isContextLost: () => false,
    getError: call('getError', '', 'uint'),
    getExtension(name: string) {
      if (name === 'WEBGL_lose_context') return { loseContext: context.destroy };
      return EXTENSIONS.includes(name) && extensions.includes(`GL_${name}`) ? {} : null;
    },
    getParameter(name: number) {
      if (name === ENUMS.RENDERER || name === ENUMS.VERSION) return getString(name);
      const value = unpacking.get(name) ?? ask('getIntegerv', name);
      if (KIND_BOUND.has(name)) return objectOf(KIND_BOUND.get(name)!, value);
      return name in LENGTHS ? [...answer.subarray(0, LENGTHS[name])] : value;
    },
    getIndexedParameter(name: number, index: number) {
      const value = ask('getIntegeri_v', name, index);
      return KIND_BOUND.has(name) ? objectOf('Buffer', value) : value;
    },
    pixelStorei: (name: number, value: number) =>
      unpacking.has(name) ? unpacking.set(name, value) : call('pixelStorei', 'ii')(name, value),
    drawBuffers: (buffers: number[]) => call('drawBuffers', 'ip')(buffers.length, Int32Array.from(buffers)),
    getTexParameter: (...args: unknown[]) => ask('getTexParameteriv', ...args),
    getFramebufferAttachmentParameter: (...args: unknown[]) => ask('getFramebufferAttachmentParameteriv', ...args),
    checkFramebufferStatus: call('checkFramebufferStatus', 'i', 'uint'),
    isBuffer: call('isBuffer', 'i', 'bool'),
    isTexture: call('isTexture', 'i', 'bool'),

    bufferData(target: number, given: number | ArrayBufferView, usage: number) {
      const data = typeof given === 'number' ? new Uint8Array(given) : given;
      call('bufferData', 'iopi')(target, data.byteLength, data, usage);
    },
    bufferSubData: (target: number, offset: number, data: ArrayBufferView) =>
      call('bufferSubData', 'ioop')(target, offset, data.byteLength, data),
    getBufferParameter: (...args: unknown[]) => ask('getBufferParameteriv', ...args),
    getBufferSubData(target: number, offset: number, { buffer, byteOffset, byteLength }: ArrayBufferView) {
      if (byteLength === 0) return;
      const mapped = call('mapBufferRange', 'iooi', 'void *')(target, offset, byteLength, ENUMS.MAP_READ_BIT);
      new Uint8Array(buffer, byteOffset).set(new Uint8Array(koffi.view(mapped, byteLength)));
      call('unmapBuffer', 'i')(target);
    },
    fenceSync: call('fenceSync', 'ii', 'void *'),
    clientWaitSync: call('clientWaitSync', 'pio', 'uint'),

    createShader: call('createShader', 'i', 'uint'),
    createProgram: () => objectOf('Program', call('createProgram', '', 'uint')()),
    shaderSource: (shader: number, source: string) =>
      call('shaderSource', 'iipp')(shader, 1, koffi.as([source], 'str *'), null),
    transformFeedbackVaryings: (program: unknown, names: string[], mode: number) =>
      call('transformFeedbackVaryings', 'iipi')(program, names.length, koffi.as([...names], 'str *'), mode),
    getProgramParameter: (...args: unknown[]) => ask('getProgramiv', ...args),
    getProgramInfoLog: (program: unknown) => log('getProgramInfoLog', program),
    getShaderInfoLog: (shader: unknown) => log('getShaderInfoLog', shader),
    getAttachedShaders(program: unknown) {
      call('getAttachedShaders', 'iipp')(program, 2, null, answer);
      return [...answer.subarray(0, 2)];
    },
    getUniformBlockIndex: call('getUniformBlockIndex', 'is', 'uint'),
    getUniformLocation: call('getUniformLocation', 'is', 'int'),
  };
  for (const [parameters, names] of Object.entries(SAME))
    for (const name of names.split(/\s+/)) gl[name] = call(name, parameters);
  for (const name of ['texStorage2D', 'texStorage3D']) {
    const allocate = gl[name];
    gl[name] = (target: number, levels: number, format: number, ...size: number[]) => {
      allocate(target, levels, format, ...size);
      const texture = ask('getIntegerv', ENUMS[nameOf(target, /^TEXTURE_/).replace('_', '_BINDING_')]);
      const channels = nameOf(format, /^R[GBA]*\d+U?I$/) ? ENUMS.RGBA_INTEGER : ENUMS.RGBA;
      for (let level = 0; level < levels; level++)
        call('clearTexImageEXT', 'iiiip')(texture, level, channels, ENUMS.UNSIGNED_BYTE, null);
    };
  }
  for (const kind of Object.keys(KINDS) as Kind[]) {
    gl[`create${kind}`] ??= () => objectOf(kind, ask(`gen${kind}s`, 1));
    gl[`delete${kind}`] ??= (object: GlObject | null) => {
      if (object && objects.get(kind + object.name) === object && objects.delete(kind + object.name))
        call(`delete${kind}s`, 'ip')(1, Int32Array.of(object.name as number));
    };
  }
  return gl;
}

export const describeWebgl2 = (gl: WebGL2RenderingContext): string =>
  `${gl.getParameter(gl.RENDERER)}, ${gl.getParameter(gl.VERSION)}`;
