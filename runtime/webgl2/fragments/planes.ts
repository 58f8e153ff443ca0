// A memory's words as a fragment shader has them: a texel for each element, in a texture for every four of its words.
import type { Context } from '../context.js';
import type { Memory } from '../memory.js';
import { GLSL_HEADER, type Shader } from '../programs.js';
import { drawOver } from './draw.js';
import { PLANE_SHIFT, TRIANGLE } from './format.js';

const WIDTH = 2048;

const each = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, k) => make(k));
const wordsByPlane = (words: number): number[] => each(Math.ceil(words / 4), (k) => Math.min(4, words - 4 * k));
const typeOf = (words: number): string => (words > 1 ? `uvec${words}` : 'uint');

/** What fills the planes from the memory's texture of words, and what captures them. */
function moversFor(words: number): Record<'up' | 'down', Shader> {
  const planes = wordsByPlane(words);
  const forEach = (line: (plane: number, count: number) => string): string =>
    planes.map((count, plane) => line(plane, count)).join('');
  return {
    up: {
      code: TRIANGLE,
      fragment: `uniform int rowShift;uniform highp usampler2D memory0;
${forEach((plane) => `layout(location=${plane})out uvec4 plane${plane};`)}
uint word(int k){k+=((int(gl_FragCoord.y)<<${PLANE_SHIFT})+int(gl_FragCoord.x))*${words};
return texelFetch(memory0,ivec2(k&(1<<rowShift)-1,k>>rowShift),0).x;}
void main(){${forEach((plane) => `plane${plane}=uvec4(${each(4, (k) => `word(${Math.min(4 * plane + k, words - 1)})`)});`)}}`,
    },
    down: {
      code: `${GLSL_HEADER}
${forEach((plane, count) => `uniform highp usampler2D memory${plane};flat out ${typeOf(count)} plane${plane};`)}
void main(){ivec2 at=ivec2(gl_VertexID&${WIDTH - 1},gl_VertexID>>${PLANE_SHIFT});
${forEach((plane, count) => `plane${plane}=${typeOf(count)}(texelFetch(memory${plane},at,0));`)}}`,
      varyings: planes.map((_, plane) => `plane${plane}`),
    },
  };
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
    if (this.newer === 'memory') {
      context.state.bindTexture(0, memory.texture());
      const program = context.programs.get(shadersFor(words).up, { rowShift: context.rowShift });
      drawOver(context, program, this.#textures, WIDTH, rowsFor(this.#elements));
      this.newer = undefined;
    }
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
    const { context } = this;
    this.#interrupt();
    if (this.newer !== 'planes') return;
    this.newer = undefined;
    const size = 4 * this.#words * this.#elements;
    const buffer = this.memory.overwrite(0, size);
    context.begin(context.programs.get(shadersFor(this.#words).down));
    this.#textures.forEach((texture, unit) => context.state.bindTexture(unit, texture));
    context.capture([[buffer, 0, size]], () => context.draw(0, this.#elements, []));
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
    for (const texture of [...this.#textures.splice(0), ...this.#spare.splice(0)])
      this.context.gl.deleteTexture(texture);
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
