// Copies bytes between any offsets, in a shader. Buffer commands move only whole words, and wgpu mishandles texture
// copies at small offsets on Metal and D3D12. It is WGSL since the core imports it, and compiled kernels import the core.
import type { CompiledKernel } from '../core/format.js';
import { roundUp } from '../core/layout.js';
import type { WebGpuBackend } from './backend.js';
import type { Memory } from './tracked.js';

/** Rows that start `pitch` bytes apart. */
export interface Rows {
  readonly memory: Memory;
  readonly offset: number;
  readonly pitch: number;
}

const code = `struct P{launch:mat2x4f,start:vec2i,lead:vec2i,pitch:vec2i,size:vec2i}
@group(0)@binding(0)var<uniform>p:P;
@group(0)@binding(1)var<storage>source:array<u32>;
@group(0)@binding(2)var<storage,read_write>goal:array<u32>;
@compute@workgroup_size(64)fn main(@builtin(global_invocation_id)id:vec3u){
let own=p.start.y+i32(id.x);
var kept=~0u;var moved=0u;
for(var k=0u;k<4;k++){
let at=i32(4*id.x+k)-p.lead.y;let row=at/p.pitch.y;let column=at-row*p.pitch.y;
if(at>=0&&column<p.size.x&&row<p.size.y){
let byte=p.lead.x+row*p.pitch.x+column;
kept^=255u<<(8*k);
moved|=extractBits(source[p.start.x+(byte>>2)],8*u32(byte&3),8)<<(8*k);}}
if(kept!=~0u){goal[own]=(goal[own]&kept)|moved;}}`;

const KERNEL = {
  name: 'moveRows',
  parameters: [
    { kind: 'buffer', access: 'read', stride: 4, startOffset: 32 },
    { kind: 'buffer', access: 'read-write', stride: 4, startOffset: 36 },
  ],
  uniformSize: 64,
  features: [],
  logSites: [],
  refusals: {},
  programs: { wgsl: { variants: [{ code, workgroupSize: [64, 1, 1], threadsPerWorkgroup: [64, 1, 1] }] } },
} as unknown as CompiledKernel;

/** What one dispatch spans at most, and so the longest row. */
export const MOST_BYTES = 8_388_608;

/** The two must be in different buffers. */
export function moveRows({ dispatcher }: WebGpuBackend, from: Rows, to: Rows, rowSize: number, rows: number): void {
  const step = Math.floor(MOST_BYTES / Math.max(from.pitch, to.pitch));
  for (let row = 0; row < rows; row += step) {
    const count = Math.min(step, rows - row);
    const uniforms = new Int32Array(16);
    uniforms.set([from.pitch, to.pitch, rowSize, count], 12);
    const resources = [from, to].map(({ memory, offset, pitch }, k) => {
      const start = offset + row * pitch;
      const lead = (uniforms[10 + k] = start % 4);
      return { memory, offset: start - lead, size: roundUp(lead + (count - 1) * pitch + rowSize, 4) };
    });
    const grid = { kind: 'threads', threads: [resources[1].size / 4, 1, 1] } as const;
    dispatcher.encode({ kernel: KERNEL, grid, resources, uniforms });
  }
}

/** Gives `work` a buffer of zeros that lasts for the commands that it encodes. */
export function withStaging(backend: WebGpuBackend, size: number, work: (memory: Memory) => void): void {
  const memory = backend.createBuffer(roundUp(size, 4));
  work(memory);
  // A caller's encoder may be submitted at any time, so its buffer is left to the garbage collector.
  if (!backend.stream.target) backend.destroyBuffer(memory);
}
