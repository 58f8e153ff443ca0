// A real WebGL2 context that counts calls and live objects, and can be held to lower limits than it has.

export interface Watched {
  readonly gl: WebGL2RenderingContext;
  /** The names of the calls so far. */
  readonly calls: string[];
  readonly live: Set<unknown>;
}

/** With `side`, it reports and enforces that texture size and the specification's minimum of every other limit. It hides the extension that `without` names, or `any`. */
export function watchedContext(
  { side = 0, without = '' } = {},
  gl = document.createElement('canvas').getContext('webgl2', { antialias: false })!,
): Watched {
  const [calls, live] = [[] as string[], new Set<unknown>()];
  const limits = new Map<number, unknown>([
    [gl.MAX_TEXTURE_SIZE, side],
    [gl.MAX_VIEWPORT_DIMS, [side, side]],
    [gl.MAX_VERTEX_TEXTURE_IMAGE_UNITS, 16],
    [gl.MAX_UNIFORM_BLOCK_SIZE, 16384],
  ]);
  const fits: Record<string, (...args: any[]) => boolean> = {
    texStorage2D: (_target, _levels, _format, width, height) => width <= side && height <= side,
    activeTexture: (unit) => unit - gl.TEXTURE0 < 16,
    vertexAttribIPointer: (location, _size, _type, stride) => location < 16 && stride < 256,
    bindBufferBase: (target, index) => index < (target === gl.UNIFORM_BUFFER ? 24 : 4),
    bindBufferRange: (target, index) => index < (target === gl.UNIFORM_BUFFER ? 24 : 4),
    transformFeedbackVaryings: (_program, names, mode) => names.length <= (mode === gl.SEPARATE_ATTRIBS ? 4 : 14),
  };

  for (const name in gl) {
    const original = (gl as any)[name];
    if (typeof original !== 'function') continue;
    (gl as any)[name] = (...args: any[]) => {
      if (calls.length < 1e5) calls.push(name);
      if (side && name === 'getParameter' && limits.has(args[0])) return limits.get(args[0]);
      if (side && fits[name]?.(...args) === false) throw new Error(`${name}(${args}) is past a minimum limit`);
      if (name === 'getExtension' && [args[0], 'any'].includes(without) && args[0] !== 'WEBGL_lose_context')
        return null;
      const result = original.apply(gl, args);
      if (name.startsWith('create') || name === 'fenceSync') live.add(result);
      else if (name.startsWith('delete')) live.delete(args[0]);
      return result;
    };
  }
  return { gl, calls, live };
}

/** The least that the specification allows: the minimum of each limit, and no extension. */
export const leastContext = (gl?: WebGL2RenderingContext) => watchedContext({ side: 2048, without: 'any' }, gl).gl;

/** A browser keeps only a few contexts. */
export const release = (gl: WebGL2RenderingContext) => gl.getExtension('WEBGL_lose_context')?.loseContext();
