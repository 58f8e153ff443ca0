// The platform's types that the public API mentions. These merge with the real ones where a project has them, and let
// our declarations compile where it has not: in TypeScript 5, which has no WebGPU, or without the DOM library.
/* eslint-disable @typescript-eslint/no-empty-object-type */
export {};

declare global {
  interface Disposable {}
  interface GPU {}
  interface GPUBuffer {}
  interface GPUCommandEncoder {}
  interface GPUDevice {}
  interface GPURequestAdapterOptions {}
  interface GPUTexture {}
  interface WebGL2RenderingContext {}
  interface WebGLBuffer {}
  interface WebGLTexture {}
}
