// Every change to a context's state goes through here, so that a caller's context can be left as it was found.

/** The last uniform buffer binding that every device has, and so the one least likely to be in use. */
export const UNIFORM_BINDING = 23;

export class State {
  readonly #undo = new Map<GLenum | string, () => void>();

  constructor(private readonly gl: WebGL2RenderingContext) {}

  /** Runs `work`, then puts back what it changed. Only that is asked for, since some queries wait for the GPU. */
  preserve<T>(work: () => T): T {
    try {
      return work();
    } finally {
      // Backwards: restoring an indexed binding or a texture unit changes what was saved just before it.
      for (const restore of [...this.#undo.values()].reverse()) restore();
      this.#undo.clear();
    }
  }

  /** Call before changing the state of those names. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- as from getParameter, each name has its own type
  keep(names: GLenum[], restore: (...values: any[]) => void, key: GLenum | string = names[0]): void {
    if (this.#undo.has(key)) return;
    const values = names.map((name) => this.gl.getParameter(name));
    this.#undo.set(key, () => restore(...values));
  }

  set<T>(name: GLenum, value: T, apply: (value: T) => void, key?: string): void {
    this.keep([name], apply, key);
    apply(value);
  }

  enable(capability: GLenum, on: boolean): void {
    this.set(capability, on, (value) => this.gl[value ? 'enable' : 'disable'](capability));
  }

  /** Binds a buffer for the length of `work`. One that stayed bound could not capture. */
  withBuffer(target: GLenum, name: GLenum, buffer: WebGLBuffer, work: () => void): void {
    this.set<WebGLBuffer | null>(name, buffer, (value) => this.gl.bindBuffer(target, value));
    work();
    this.gl.bindBuffer(target, null);
  }

  bindUniforms(buffer: WebGLBuffer): void {
    const { gl } = this;
    const target = gl.UNIFORM_BUFFER;
    this.keep([gl.UNIFORM_BUFFER_BINDING], (value) => gl.bindBuffer(target, value));
    if (!this.#undo.has(target)) {
      const old = gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, UNIFORM_BINDING);
      const [start, size] = [gl.UNIFORM_BUFFER_START, gl.UNIFORM_BUFFER_SIZE].map(
        (name) => old && gl.getIndexedParameter(name, UNIFORM_BINDING),
      );
      this.#undo.set(target, () =>
        size
          ? gl.bindBufferRange(target, UNIFORM_BINDING, old, start, size)
          : gl.bindBufferBase(target, UNIFORM_BINDING, old),
      );
    }
    gl.bindBufferBase(target, UNIFORM_BINDING, buffer);
  }

  /** Leaves that unit active. */
  bindTexture(unit: number, texture: WebGLTexture | null): void {
    const { gl } = this;
    this.set<number>(gl.ACTIVE_TEXTURE, gl.TEXTURE0 + unit, (value) => gl.activeTexture(value));
    const bind = (bound: WebGLTexture | null, sampler: WebGLSampler | null): void => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, bound);
      gl.bindSampler(unit, sampler);
    };
    this.keep([gl.TEXTURE_BINDING_2D, gl.SAMPLER_BINDING], bind, `unit${unit}`);
    bind(texture, null);
  }

  bindFramebuffer(framebuffer: WebGLFramebuffer): void {
    const { gl } = this;
    this.set(gl.DRAW_FRAMEBUFFER_BINDING, framebuffer, (value) => gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, value));
  }

  useProgram(program: WebGLProgram): void {
    this.set(this.gl.CURRENT_PROGRAM, program, (value) => this.gl.useProgram(value));
  }
}
