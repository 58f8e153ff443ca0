// What the hand-written versions share. Each sets its state once, and a step makes only the calls that it must.
type Gl = WebGL2RenderingContext;

const HEADER = '#version 300 es\nprecision highp float; precision highp int; precision highp sampler2D;\n';
const TRIANGLE = 'void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }';

function useProgram(gl: Gl, stages: [vertex: string, fragment: string], varyings: string[] = []) {
  const program = gl.createProgram();
  stages.forEach((source, index) => {
    const shader = gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER)!;
    gl.shaderSource(shader, HEADER + source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.transformFeedbackVaryings(program, varyings, gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program)!);
  gl.useProgram(program);
  return (name: string) => gl.getUniformLocation(program, name);
}

export interface Texels {
  readonly size: readonly [width: number, height: number];
  readonly format: readonly [internal: GLenum, channels: GLenum, type: GLenum];
}

export function createTexture(gl: Gl, { size, format }: Texels, data?: ArrayBufferView): WebGLTexture {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format[0], ...size);
  if (data) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ...size, format[1], format[2], data);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, name, gl.NEAREST);
  return texture;
}

function createFramebuffer(gl: Gl, textures: WebGLTexture[]): WebGLFramebuffer {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  const points = textures.map((_, k) => gl.COLOR_ATTACHMENT0 + k);
  textures.forEach((texture, k) => gl.framebufferTexture2D(gl.FRAMEBUFFER, points[k], gl.TEXTURE_2D, texture, 0));
  gl.drawBuffers(points);
  return framebuffer;
}

/** A fragment shader that reads one set of textures and draws the other, after which they change places. */
export function inFragments(gl: Gl, shader: string, texels: Texels, initial: ArrayBufferView[]) {
  gl.getExtension('EXT_color_buffer_float');
  const uniform = useProgram(gl, [TRIANGLE, shader]);
  const sides = [0, 1].map(() => {
    const textures = initial.map((data) => createTexture(gl, texels, data));
    return { textures, framebuffer: createFramebuffer(gl, textures) };
  });
  gl.viewport(0, 0, ...texels.size);
  return {
    uniform,
    step() {
      sides[0].textures.forEach((texture, unit) => {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, texture);
      });
      gl.bindFramebuffer(gl.FRAMEBUFFER, sides[1].framebuffer);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      sides.reverse();
    },
    /** Four channels a texel, whatever the format. */
    read<T extends Float32Array | Uint8Array>(into: T, which = 0): T {
      gl.readBuffer(gl.COLOR_ATTACHMENT0 + which);
      gl.readPixels(0, 0, ...texels.size, gl.RGBA, texels.format[2], into);
      return into;
    },
  };
}

/** A vertex shader whose varyings are captured. */
export function inVertices(gl: Gl, shader: string, varyings: string[]) {
  // A native context has no canvas, and a draw needs a framebuffer.
  createFramebuffer(gl, [createTexture(gl, { size: [1, 1], format: [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE] })]);
  gl.enable(gl.RASTERIZER_DISCARD);
  return {
    uniform: useProgram(gl, [shader, 'void main() {}'], varyings),
    capture(buffer: WebGLBuffer, count: number) {
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
      gl.beginTransformFeedback(gl.POINTS);
      gl.drawArrays(gl.POINTS, 0, count);
      gl.endTransformFeedback();
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
    },
    read<T extends ArrayBufferView>(buffer: WebGLBuffer, into: T): T {
      gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
      gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, into);
      gl.bindBuffer(gl.COPY_READ_BUFFER, null);
      return into;
    },
  };
}

/** The same for a grid of words that the shader gathers from, so that each step ends with a copy to the texture. */
export function overGrid(gl: Gl, shader: string, texels: Texels, initial: ArrayBufferView) {
  const { uniform, capture, read } = inVertices(gl, shader, ['result']);
  const buffer = gl.createBuffer();
  createTexture(gl, texels, initial);
  gl.bindBuffer(gl.COPY_READ_BUFFER, buffer);
  gl.bufferData(gl.COPY_READ_BUFFER, initial, gl.DYNAMIC_COPY);
  gl.bindBuffer(gl.COPY_READ_BUFFER, null);
  return {
    uniform,
    step() {
      capture(buffer, initial.byteLength / 4);
      gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, buffer);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ...texels.size, texels.format[1], texels.format[2], 0);
      gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
    },
    read: <T extends ArrayBufferView>(into: T): T => read(buffer, into),
  };
}
