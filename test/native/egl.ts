// OpenGL contexts without a window, through EGL.
import koffi from 'koffi';

export type Api = 'glsl430' | 'glsl310es';

const EGL = {
  PLATFORM_DEVICE: 0x313f,
  OPENGL_API: 0x30a2,
  OPENGL_ES_API: 0x30a0,
  MAJOR_VERSION: 0x3098,
  MINOR_VERSION: 0x30fb,
  NONE: 0x3038,
};

/** A context may be of a later version than the one asked for. The shader's `#version` decides its language. */
const REQUESTS = {
  glsl430: { api: EGL.OPENGL_API, major: 4, minor: 3 },
  glsl310es: { api: EGL.OPENGL_ES_API, major: 3, minor: 1 },
};

export interface Context {
  /** Directs this thread's GL calls to this context. */
  makeCurrent(): void;
  /** A GL function, from its name and its koffi types. */
  bind(name: string, result: string, parameters: readonly string[]): (...args: unknown[]) => any;
  destroy(): void;
}

let current: unknown;

/** Opens a context on the first device that EGL lists: the GPU if there is one, otherwise Mesa's software renderer. */
export function createContext(target: Api): Context {
  const egl = koffi.load('libEGL.so.1');
  const addressOf = egl.func('void *eglGetProcAddress(const char *)');
  const bind: Context['bind'] = (name, result, parameters) =>
    koffi.decode(addressOf(name), koffi.proto(result, [...parameters]));
  const lastError = egl.func('int eglGetError()');
  const check = <T>(what: string, result: T): T => {
    if (!result) throw new Error(`${what} failed for ${target} with EGL error 0x${lastError().toString(16)}`);
    return result;
  };

  const devices = new BigUint64Array(1);
  const found = new Int32Array(1);
  bind('eglQueryDevicesEXT', 'uint', ['int', 'void *', 'void *'])(1, devices, found);
  check('Finding a device', found[0]);
  const getDisplay = bind('eglGetPlatformDisplayEXT', 'void *', ['uint', 'uintptr_t', 'void *']);
  const display = check('eglGetPlatformDisplayEXT', getDisplay(EGL.PLATFORM_DEVICE, devices[0], null));
  check('eglInitialize', egl.func('uint eglInitialize(void *, void *, void *)')(display, null, null));

  const { api, major, minor } = REQUESTS[target];
  check('eglBindAPI', egl.func('uint eglBindAPI(uint)')(api));
  const attributes = Int32Array.of(EGL.MAJOR_VERSION, major, EGL.MINOR_VERSION, minor, EGL.NONE);
  const create = egl.func('void *eglCreateContext(void *, void *, void *, void *)');
  const context = check('eglCreateContext', create(display, null, null, attributes));
  const makeCurrent = egl.func('uint eglMakeCurrent(void *, void *, void *, void *)');
  return {
    bind,
    makeCurrent() {
      if (current !== context) check('eglMakeCurrent', makeCurrent(display, null, null, context));
      current = context;
    },
    destroy() {
      current = undefined;
      makeCurrent(display, null, null, null);
      egl.func('uint eglDestroyContext(void *, void *)')(display, context);
    },
  };
}
