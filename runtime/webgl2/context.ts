// The GL objects that all of a device's work shares, and the few kinds of call that it is made of.
import { fail } from '../core/errors.js';
import { Programs } from './programs.js';
import { State } from './state.js';

export const LOST = 'The WebGL2 context was lost';
export const ZERO_BYTES = 1 << 20;
/** After an allocation of this size it is worth waiting to hear whether it failed. */
const LARGE_BYTES = 1 << 24;

/** Where each vertex finds up to four words. Without a buffer they are zero. */
export type Attribute = readonly [location: number, words: number, buffer?: WebGLBuffer, stride?: number, at?: number];
export type CaptureRange = readonly [buffer: WebGLBuffer, offset: number, size: number];

export class Context {
  readonly state: State;
  readonly programs: Programs;
  /** A full row of a texture has `2 ** rowShift` words, and there are at most as many rows. */
  readonly rowShift: number;
  readonly maxBytes: number;
  /** Whether it can add to floats of 32 bits, as the quickest atomic updates do. */
  readonly blends: boolean;
  readonly zeros: WebGLBuffer;
  readonly uniforms: WebGLBuffer;
  /** Asking for errors waits for the browser's GPU process, so a steady loop never does. */
  #unchecked = false;
  #error = 0;
  readonly #vertexArray: WebGLVertexArrayObject;
  readonly #feedback: WebGLTransformFeedback;
  readonly #framebuffer: WebGLFramebuffer;
  /** Attached while nothing is drawn to: a draw needs a complete framebuffer, and the canvas is not ours to touch. */
  readonly #idle: WebGLTexture;

  /** `shared` says that somebody else may use the context too, so that its errors are not ours to take. */
  constructor(
    readonly gl: WebGL2RenderingContext,
    private shared: boolean,
  ) {
    this.state = new State(gl);
    this.programs = new Programs(gl, this.state);
    const side = Math.min(gl.getParameter(gl.MAX_TEXTURE_SIZE), ...gl.getParameter(gl.MAX_VIEWPORT_DIMS), 1 << 14);
    this.rowShift = 31 - Math.clz32(side);
    this.maxBytes = 4 * 4 ** this.rowShift;
    this.blends = ['EXT_color_buffer_float', 'EXT_float_blend'].every((name) => gl.getExtension(name));
    this.#vertexArray = gl.createVertexArray();
    this.#feedback = gl.createTransformFeedback();
    this.#framebuffer = gl.createFramebuffer();
    this.uniforms = gl.createBuffer();
    [this.zeros, this.#idle] = this.state.preserve(() => [
      this.createBuffer(ZERO_BYTES),
      this.createTexture(gl.RGBA8, 1, 1),
    ]);
  }

  /** While the caller's own is bound, the buffers in it can be used for nothing else. */
  bindFeedback(): void {
    const { gl, state } = this;
    // Binding ours, and clearing its buffers, may change the general binding as well.
    state.keep([gl.TRANSFORM_FEEDBACK_BUFFER_BINDING], (value) => gl.bindBuffer(gl.TRANSFORM_FEEDBACK_BUFFER, value));
    state.set(gl.TRANSFORM_FEEDBACK_BINDING, this.#feedback, (value) =>
      gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, value),
    );
  }

  /** True of a deleted buffer, and of an index buffer, which WebGL keeps apart for good. Unlike `isBuffer`, it does not wait. */
  refuses(buffer: WebGLBuffer): boolean {
    const { gl } = this;
    let refused = false;
    this.state.withBuffer(gl.ARRAY_BUFFER, gl.ARRAY_BUFFER_BINDING, buffer, () => {
      refused = gl.getParameter(gl.ARRAY_BUFFER_BINDING) !== buffer;
    });
    if (refused) gl.getError();
    return refused;
  }

  /** For calls on `COPY_WRITE_BUFFER`. */
  withBuffer(buffer: WebGLBuffer, work: (target: GLenum) => void): void {
    const target = this.gl.COPY_WRITE_BUFFER;
    this.state.withBuffer(target, target, buffer, () => work(target));
  }

  /** Waits for the browser's GPU process. */
  sizeOf(buffer: WebGLBuffer): number {
    let size = 0;
    this.withBuffer(buffer, (target) => (size = this.gl.getBufferParameter(target, this.gl.BUFFER_SIZE)));
    return size;
  }

  /** A buffer to read from is not checked here, since a read must not wait. */
  createBuffer(size: number, usage: GLenum = this.gl.DYNAMIC_COPY): WebGLBuffer {
    const { gl } = this;
    const buffer = gl.createBuffer();
    this.withBuffer(buffer, (target) => gl.bufferData(target, size, usage));
    if (usage !== gl.STREAM_READ && this.#checksNow(size) && this.sizeOf(buffer) !== size) {
      gl.deleteBuffer(buffer);
      this.outOfMemory(size);
    }
    return buffer;
  }

  createTexture(format: GLenum, width: number, height: number): WebGLTexture {
    const { gl } = this;
    const texture = gl.createTexture();
    this.state.bindTexture(0, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, name, gl.NEAREST);
    const size = 4 * width * height;
    if (this.#checksNow(size) && !gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_IMMUTABLE_FORMAT)) {
      gl.deleteTexture(texture);
      this.outOfMemory(size);
    }
    return texture;
  }

  copy(from: WebGLBuffer, fromOffset: number, to: WebGLBuffer, toOffset: number, size: number): void {
    const source = this.gl.COPY_READ_BUFFER;
    this.state.withBuffer(source, source, from, () =>
      this.withBuffer(to, (target) => this.gl.copyBufferSubData(source, target, fromOffset, toOffset, size)),
    );
  }

  /** Makes the next draws run that program. */
  use(program: WebGLProgram): void {
    const { gl, state } = this;
    state.useProgram(program);
    state.set(gl.VERTEX_ARRAY_BINDING, this.#vertexArray, (value) => gl.bindVertexArray(value));
    this.bindFeedback();
  }

  /** The same, and they colour that texture or none. */
  begin(program: WebGLProgram, target?: WebGLTexture): void {
    const { gl, state } = this;
    this.use(program);
    state.bindFramebuffer(this.#framebuffer);
    gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target ?? this.#idle, 0);
    state.enable(gl.RASTERIZER_DISCARD, !target);
  }

  /** Lets go of the texture that `begin` attached, so that deleting it frees it. */
  detach(): void {
    const { gl } = this;
    gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.#idle, 0);
  }

  draw(first: number, count: number, attributes: readonly Attribute[]): void {
    const { gl } = this;
    const point = (...[location, words, buffer, stride = 0, at = 0]: Attribute): void => {
      this.state.withBuffer(gl.ARRAY_BUFFER, gl.ARRAY_BUFFER_BINDING, buffer ?? this.zeros, () =>
        gl.vertexAttribIPointer(location, words, gl.UNSIGNED_INT, stride, buffer ? at : 0),
      );
      gl.vertexAttribDivisor(location, buffer ? 0 : 1);
    };
    for (const attribute of attributes) {
      point(...attribute);
      gl.enableVertexAttribArray(attribute[0]);
    }
    gl.drawArrays(gl.POINTS, first, count);
    // A buffer that an attribute names, even a disabled one, cannot capture.
    for (const [location] of attributes) {
      point(location, 1);
      gl.disableVertexAttribArray(location);
    }
  }

  /** Captures the draws of `work`, one after the other. */
  capture(ranges: readonly CaptureRange[], work: () => void): void {
    const { gl } = this;
    ranges.forEach((range, index) => gl.bindBufferRange(gl.TRANSFORM_FEEDBACK_BUFFER, index, ...range));
    gl.beginTransformFeedback(gl.POINTS);
    work();
    gl.endTransformFeedback();
    ranges.forEach((_, index) => gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, index, null));
  }

  dispose(): void {
    const { gl } = this;
    this.programs.dispose();
    gl.deleteBuffer(this.zeros);
    gl.deleteBuffer(this.uniforms);
    gl.deleteVertexArray(this.#vertexArray);
    gl.deleteTransformFeedback(this.#feedback);
    gl.deleteFramebuffer(this.#framebuffer);
    gl.deleteTexture(this.#idle);
  }

  /** Somebody else may use the context from now on. */
  share(): void {
    this.#takeError();
    this.shared = true;
  }

  /** Throws, from then on, if something went wrong since the last allocation. */
  assertNoError(): void {
    this.#takeError();
    if (this.#error)
      fail(this.#error === this.gl.OUT_OF_MEMORY ? 'out-of-memory' : 'gpu', `WebGL2 reported error ${this.#error}`);
  }

  /** Takes the error that the failed allocation left, which would otherwise fail every later read. */
  outOfMemory(size: number): never {
    this.gl.getError();
    if (this.gl.isContextLost()) fail('lost', LOST);
    fail('out-of-memory', `WebGL2 could not allocate ${size} bytes`);
  }

  #takeError(): void {
    if (this.#unchecked && !this.shared) this.#error ||= this.gl.getError();
    this.#unchecked = false;
  }

  /** Whether to ask at once if an allocation worked. In a shared context, the errors cannot tell us later. */
  #checksNow(size: number): boolean {
    this.#unchecked = true;
    return (this.shared || size >= LARGE_BYTES) && !this.gl.isContextLost();
  }
}
