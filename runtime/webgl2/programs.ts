import { fail } from '../core/errors.js';
import { UNIFORM_BINDING, type State } from './state.js';

export const GLSL_HEADER = '#version 300 es\nprecision highp float;precision highp int;';
const MAX_PROGRAMS = 512;

/** A `Pass`, or one of the backend's own shaders. It may use a block `Uniforms`, and samplers `memory0` and so on. */
export interface Shader {
  readonly code: string;
  readonly varyings?: readonly string[];
  readonly outputs?: readonly number[];
  readonly fragment?: string;
}

type Locations = Record<string, WebGLUniformLocation | null>;

export interface Linked {
  readonly program: WebGLProgram;
  /** Where the backend's own shaders take their arguments, once asked. Undefined until the program has been checked. */
  uniforms?: Locations;
}

/** Links each shader once, and keeps the programs that were used last. */
export class Programs {
  readonly #linked = new Map<Shader, Linked>();

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly state: State,
  ) {}

  /** Starts compiling, and does not wait. */
  start(shader: Shader): Linked {
    const entry = this.#linked.get(shader) ?? { program: this.#link(shader) };
    this.#linked.delete(shader);
    this.#linked.set(shader, entry);
    if (this.#linked.size > MAX_PROGRAMS) {
      const [[oldest, { program }]] = this.#linked;
      this.#linked.delete(oldest);
      this.gl.deleteProgram(program);
    }
    return entry;
  }

  /** The program, in use and ready to draw with, with those `int` uniforms set. */
  get(shader: Shader, values: Record<string, number> = {}): WebGLProgram {
    const { gl } = this;
    const entry = this.start(shader);
    const { program } = entry;
    const uniforms = (entry.uniforms ??= this.#prepare(shader, program));
    this.state.useProgram(program);
    for (const name in values) gl.uniform1i((uniforms[name] ??= gl.getUniformLocation(program, name)), values[name]);
    return program;
  }

  dispose(): void {
    for (const { program } of this.#linked.values()) this.gl.deleteProgram(program);
    this.#linked.clear();
  }

  #prepare(shader: Shader, program: WebGLProgram): Locations {
    const { gl } = this;
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      const logs = (gl.getAttachedShaders(program) ?? []).map((stage) => gl.getShaderInfoLog(stage));
      fail('gpu', `WebGL2 rejected a shader: ${gl.getProgramInfoLog(program)}${logs.join('')}`);
    }
    const block = gl.getUniformBlockIndex(program, 'Uniforms');
    if (block !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, block, UNIFORM_BINDING);
    this.state.useProgram(program);
    for (const [, name, unit] of (shader.fragment + shader.code).matchAll(/sampler.D (memory(\d+));/g)) {
      gl.uniform1i(gl.getUniformLocation(program, name), Number(unit));
    }
    return {};
  }

  #link({ code, varyings = [], outputs = [], fragment = 'void main(){}' }: Shader): WebGLProgram {
    const { gl } = this;
    const program = gl.createProgram();
    [code, GLSL_HEADER + fragment].forEach((source, index) => {
      const stage = gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER)!;
      gl.shaderSource(stage, source);
      gl.compileShader(stage);
      gl.attachShader(program, stage);
      gl.deleteShader(stage);
    });
    gl.transformFeedbackVaryings(program, varyings, outputs.length > 1 ? gl.SEPARATE_ATTRIBS : gl.INTERLEAVED_ATTRIBS);
    gl.linkProgram(program);
    return program;
  }
}
