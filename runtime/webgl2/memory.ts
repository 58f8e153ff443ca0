// A buffer's words are in a WebGLBuffer, for attributes, capture and copies. Gather and scatter need them in a texture,
// which is made on first use. Each is brought up to date from the other when it is needed, on the GPU.
import { assertWithin, fail } from '../core/errors.js';
import { ZERO_BYTES, type CaptureRange, type Context } from './context.js';
import type { Planes } from './fragments/planes.js';
import { DOWNLOAD } from './shaders.js';
import { roundUp } from '../core/layout.js';

type Side = 'buffer' | 'texture';

export class Memory {
  /** The caller has the WebGLBuffer, so it must stay the same object, and may change between our calls. */
  exposed: boolean;
  /** Why the contents are not what was asked for. */
  error?: unknown;
  /** How many buffers wrap it. */
  wraps = 0;
  /** A third side, for fragment shaders. */
  declare planes?: Planes;
  readonly width: number;
  readonly height: number;
  #handle: WebGLBuffer;
  #destroyed = false;
  #image?: WebGLTexture;
  /** Takes what a pass captures while the buffer is its input. */
  #twin?: { buffer: WebGLBuffer; size: number };
  /** The bytes, of whole words, in which one side is behind the other. */
  private stale?: { side: Side; from: number; to: number };

  constructor(
    private readonly context: Context,
    readonly size: number,
    readonly borrowed?: WebGLBuffer,
  ) {
    assertWithin('The size in bytes of a buffer or image', size, '4 × MAX_TEXTURE_SIZE²', context.maxBytes);
    this.width = Math.min(size / 4, 1 << context.rowShift);
    this.height = Math.ceil(size / 4 / this.width);
    this.#handle = borrowed ?? context.createBuffer(size);
    this.exposed = borrowed !== undefined;
  }

  /** GL skips a call on a buffer that is gone, which would leave zeros or old values in the results. */
  assertExists(): void {
    if (this.#destroyed || (this.exposed && this.context.refuses(this.#handle)))
      fail('gpu', 'A WebGLBuffer was deleted or resized while a buffer still used it');
  }

  /** The buffer, up to date. */
  buffer(): WebGLBuffer {
    this.planes?.settle();
    const { stale, context } = this;
    if (stale?.side !== 'buffer') return this.#handle;
    this.stale = undefined;
    const size = stale.to - stale.from;
    const range = this.exposed ? this.twinRange(size) : ([this.#handle, stale.from, size] as const);
    context.begin(context.programs.get(DOWNLOAD, { offset: stale.from / 4, rowShift: context.rowShift }));
    context.state.bindTexture(0, this.#image!);
    context.capture([range], () => context.draw(0, size / 4, []));
    if (this.exposed) context.copy(range[0], 0, this.#handle, stale.from, size);
    return this.#handle;
  }

  /** The texture, up to date. It may change what texture unit 0 holds. */
  texture(): WebGLTexture {
    this.planes?.settle();
    const { stale, context, width } = this;
    const { gl, state } = context;
    this.#image ??= context.createTexture(gl.R32UI, width, this.height);
    if (stale?.side !== 'texture') return this.#image;
    this.stale = undefined;
    state.bindTexture(0, this.#image);
    this.upload(stale.from / 4, stale.to / 4, width, gl.RED_INTEGER, 4);
    return this.#image;
  }

  /** Fills those texels of the bound texture, which has rows of that width and texels of `stride` bytes, from the buffer. */
  upload(from: number, to: number, width: number, channels: GLenum, stride: number): void {
    const { gl } = this.context;
    this.unpack(() => {
      // At most three rectangles: the rest of a row, whole rows, and the start of a row.
      for (let texel = from; texel < to;) {
        const x = texel % width;
        const columns = Math.min(width - x, to - texel);
        const rows = columns < width ? 1 : Math.floor((to - texel) / width);
        const y = (texel - x) / width;
        gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, columns, rows, channels, gl.UNSIGNED_INT, stride * texel);
        texel += columns * rows;
      }
    });
  }

  /** For calls that fill a texture from the buffer, whose rows are packed. */
  unpack(work: () => void): void {
    const { gl, state } = this.context;
    for (const name of [
      gl.UNPACK_ROW_LENGTH,
      gl.UNPACK_SKIP_ROWS,
      gl.UNPACK_SKIP_PIXELS,
      gl.UNPACK_FLIP_Y_WEBGL,
      gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL,
      gl.UNPACK_ALIGNMENT,
    ]) {
      state.set(name, name === gl.UNPACK_ALIGNMENT ? 4 : 0, (value: number) => gl.pixelStorei(name, value));
    }
    state.withBuffer(gl.PIXEL_UNPACK_BUFFER, gl.PIXEL_UNPACK_BUFFER_BINDING, this.#handle, work);
  }

  /** The buffer, for work that replaces every one of those bytes. */
  overwrite(offset: number, size: number): WebGLBuffer {
    if (this.stale && this.stale.from >= offset && this.stale.to <= offset + size) this.stale = undefined;
    const buffer = this.buffer();
    this.changed('buffer', offset, size);
    return buffer;
  }

  /** Notes a change to a side that was up to date. */
  changed(side: Side, offset: number, size: number): void {
    if (!size) return;
    this.planes?.outdate();
    this.stale = {
      side: side === 'buffer' ? 'texture' : 'buffer',
      from: Math.min(this.stale?.from ?? offset, offset & ~3),
      to: Math.max(this.stale?.to ?? 0, roundUp(offset + size, 4)),
    };
  }

  clear(offset: number, size: number): void {
    const buffer = this.overwrite(offset, size);
    for (let done = 0; done < size; done += ZERO_BYTES) {
      this.context.copy(this.context.zeros, 0, buffer, offset + done, Math.min(ZERO_BYTES, size - done));
    }
  }

  twinRange(size: number): CaptureRange {
    if (!this.#twin || this.#twin.size < size) {
      this.context.gl.deleteBuffer(this.#twin?.buffer ?? null);
      this.#twin = undefined;
      this.#twin = { buffer: this.context.createBuffer(size), size };
    }
    return [this.#twin.buffer, 0, size];
  }

  /** Moves the twin's first bytes into the buffer. Where they are all of both, the two just change places. */
  takeFromTwin(offset: number, size: number): void {
    const twin = this.#twin!;
    const buffer = this.overwrite(offset, size);
    if (this.exposed || size < this.size || size < twin.size) this.context.copy(twin.buffer, 0, buffer, offset, size);
    else [this.#handle, twin.buffer] = [twin.buffer, buffer];
  }

  destroy(): void {
    const { gl } = this.context;
    this.#destroyed = true;
    this.planes?.destroy();
    if (!this.borrowed) gl.deleteBuffer(this.#handle);
    gl.deleteBuffer(this.#twin?.buffer ?? null);
    gl.deleteTexture(this.#image ?? null);
  }
}
