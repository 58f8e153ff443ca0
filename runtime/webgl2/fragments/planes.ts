// A memory's words as a fragment shader has them: a texel for each element, in a texture for every four of its words.
import type { Context } from '../context.js';
import type { Memory } from '../memory.js';
import { MAX_CAPTURED_WORDS } from '../program.js';
import { GLSL_HEADER, type Shader } from '../programs.js';
import { deletePlane, drawOnPlanes } from './draw.js';
import { PLANE_SHIFT, TRIANGLE } from './format.js';

const WIDTH = 2048;

const each = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, k) => make(k));
const inFours = (words: number): number[] => each(Math.ceil(words / 4), (k) => Math.min(4, words - 4 * k));
const typeOf = (words: number): string => (words > 1 ? `uvec${words}` : 'uint');

/** Fills the planes from the memory's texture of words. */
function fillerFor(words: number): Shader {
  const planes = inFours(words).map((_, plane) => plane);
  const wordsIn = (plane: number): string[] => each(4, (k) => `word(${Math.min(4 * plane + k, words - 1)})`);
  return {
    code: TRIANGLE,
    fragment: `uniform int rowShift;uniform highp usampler2D memory0;
${planes.map((plane) => `layout(location=${plane})out uvec4 plane${plane};`).join('')}
uint word(int k){k+=((int(gl_FragCoord.y)<<${PLANE_SHIFT})+int(gl_FragCoord.x))*${words};
return texelFetch(memory0,ivec2(k&(1<<rowShift)-1,k>>rowShift),0).x;}
void main(){${planes.map((plane) => `plane${plane}=uvec4(${wordsIn(plane)});`).join('')}}`,
  };
}

/** Captures so many elements of the planes with each vertex. */
function capturerFor(words: number, elements: number): Shader {
  const rows = inFours(words * elements);
  const wordAt = (k: number): string => `fetch(memory${(k % words) >> 2},${Math.floor(k / words)})[${(k % words) & 3}]`;
  return {
    code: `${GLSL_HEADER}
${inFours(words)
  .map((_, plane) => `uniform highp usampler2D memory${plane};`)
  .join('')}
${rows.map((count, row) => `flat out ${typeOf(count)} row${row};`).join('')}
uvec4 fetch(highp usampler2D plane,int k){k+=gl_VertexID*${elements};
return texelFetch(plane,ivec2(k&${WIDTH - 1},k>>${PLANE_SHIFT}),0);}
void main(){${rows.map((count, row) => `row${row}=${typeOf(count)}(${each(count, (k) => wordAt(4 * row + k))});`).join('')}}`,
    varyings: rows.map((_, row) => `row${row}`),
  };
}

/** A vertex takes about as long however much it captures, so `bulk` takes as many elements as it can. */
function moversFor(words: number): { up: Shader; bulk: Shader; rest: Shader; inBulk: number } {
  const inBulk = Math.floor(MAX_CAPTURED_WORDS / words);
  return { up: fillerFor(words), bulk: capturerFor(words, inBulk), rest: capturerFor(words, 1), inBulk };
}

const movers: ReturnType<typeof moversFor>[] = [];
const shadersFor = (words: number): ReturnType<typeof moversFor> => (movers[words] ??= moversFor(words));

export const rowsFor = (elements: number): number => Math.ceil(elements / WIDTH);

export class Planes {
  /** Runs that fragments could have done, since anything else last used the memory. */
  runs = 0;
  /** As many came before that use. A frame is likely to be like the last. */
  earlierRuns = 0;
  /** The side that the other lags behind. */
  newer?: 'memory' | 'planes' = 'memory';
  #words = 0;
  #textures: WebGLTexture[] = [];
  #spare: WebGLTexture[] = [];

  constructor(
    private readonly context: Context,
    private readonly memory: Memory,
  ) {}

  get #elements(): number {
    return Math.floor(this.memory.size / 4 / this.#words);
  }

  /** The planes for elements of that size, up to date. It may change what the texture units hold. */
  textures(words: number): WebGLTexture[] {
    const { context, memory } = this;
    if (words !== this.#words) {
      this.settle();
      this.destroy();
      this.#words = words;
    }
    this.#fill(this.#textures);
    if (this.newer !== 'memory') return this.#textures;
    const { gl, state } = context;
    // An exposed buffer comes in at every run. Where an element is a whole texel, the one plane is laid out as it is.
    const channels = [gl.RED_INTEGER, gl.RG_INTEGER, undefined, gl.RGBA_INTEGER][words - 1];
    if (channels && memory.exposed) {
      state.bindTexture(0, this.#textures[0]);
      memory.upload(0, this.#elements, WIDTH, channels, 4 * words);
    } else {
      state.bindTexture(0, memory.texture());
      const program = context.programs.get(shadersFor(words).up, { rowShift: context.rowShift });
      drawOnPlanes(context, program, this.#textures, rowsFor(this.#elements));
    }
    this.newer = undefined;
    return this.#textures;
  }

  /** A second set, to draw to while the first is read. */
  spare(): WebGLTexture[] {
    return this.#fill(this.#spare);
  }

  /** Notes a draw to these textures. */
  drawn(textures: WebGLTexture[]): void {
    if (textures === this.#spare) [this.#textures, this.#spare] = [textures, this.#textures];
    this.newer = 'planes';
  }

  /** The memory is about to be used in another way, so it must be up to date. */
  settle(): void {
    const { context, memory } = this;
    this.#interrupt();
    if (this.newer !== 'planes') return;
    this.newer = undefined;
    const [stride, elements] = [4 * this.#words, this.#elements];
    const size = stride * elements;
    // The caller may have bound it, and then it cannot capture.
    const buffer = memory.exposed ? memory.twinRange(size)[0] : memory.overwrite(0, size);
    this.#textures.forEach((texture, unit) => context.state.bindTexture(unit, texture));
    const capture = (shader: Shader, first: number, vertices: number, bytes: number): void => {
      if (!vertices) return;
      context.begin(context.programs.get(shader));
      context.capture([[buffer, first * bytes, vertices * bytes]], () => context.draw(first, vertices, []));
    };
    const { bulk, rest, inBulk } = shadersFor(this.#words);
    const left = elements % inBulk;
    capture(bulk, 0, (elements - left) / inBulk, stride * inBulk);
    capture(rest, elements - left, left, stride);
    if (memory.exposed) memory.takeFromTwin(0, size);
    this.newer = undefined;
  }

  outdate(): void {
    this.newer = 'memory';
    this.#interrupt();
  }

  #interrupt(): void {
    if (this.runs) [this.earlierRuns, this.runs] = [this.runs, 0];
  }

  destroy(): void {
    for (const texture of [...this.#textures.splice(0), ...this.#spare.splice(0)]) deletePlane(this.context, texture);
    this.newer = 'memory';
  }

  #fill(textures: WebGLTexture[]): WebGLTexture[] {
    const { context } = this;
    const { gl } = context;
    while (4 * textures.length < this.#words) {
      const format = [gl.R32UI, gl.RG32UI][this.#words - 4 * textures.length - 1] ?? gl.RGBA32UI;
      textures.push(context.createTexture(format, WIDTH, rowsFor(this.#elements)));
    }
    return textures;
  }
}
