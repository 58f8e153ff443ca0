// Programs and buffers.
import koffi from 'koffi';
import { GL, type Gl } from './gl.js';

export function createProgram(gl: Gl, shader: string): number {
  const program = gl.CreateShaderProgramv(GL.COMPUTE_SHADER, 1, [shader]);
  const linked = new Int32Array(1);
  gl.GetProgramiv(program, GL.LINK_STATUS, linked);
  if (linked[0]) return program;
  const [length, log] = [new Int32Array(1), Buffer.alloc(4096)];
  gl.GetProgramInfoLog(program, log.length, length, log);
  gl.DeleteProgram(program);
  throw new Error(`The driver rejects the shader:\n${log.toString('utf8', 0, length[0])}\n${shader}`);
}

export function createBuffer(gl: Gl, bytes: ArrayBuffer): number {
  const names = new Uint32Array(1);
  gl.GenBuffers(1, names);
  gl.BindBuffer(GL.SHADER_STORAGE_BUFFER, names[0]);
  gl.BufferData(GL.SHADER_STORAGE_BUFFER, bytes.byteLength, new Uint8Array(bytes), GL.DYNAMIC_READ);
  return names[0];
}

export function readBuffer(gl: Gl, buffer: number, size: number): ArrayBuffer {
  gl.BindBuffer(GL.SHADER_STORAGE_BUFFER, buffer);
  const mapped = gl.MapBufferRange(GL.SHADER_STORAGE_BUFFER, 0, size, GL.MAP_READ_BIT);
  const bytes = koffi.view(mapped, size).slice(0);
  gl.UnmapBuffer(GL.SHADER_STORAGE_BUFFER);
  return bytes;
}

export const deleteBuffer = (gl: Gl, buffer: number): void => gl.DeleteBuffers(1, Uint32Array.of(buffer));
