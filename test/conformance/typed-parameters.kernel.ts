import { globalId, kernel } from 'typekernel';

export function convertAll(from: Readonly<Float32Array>, signed: Int32Array, unsigned: Uint32Array, i: number): void {
  signed[i] = from[i] * 1.5;
  unsigned[i] = from.subarray(1)[0] - from[i];
}

export const words = kernel((from: Readonly<Float32Array>, to: { signed: Int32Array; unsigned: Uint32Array }) => {
  convertAll(from, to.signed, to.unsigned, globalId.x);
});
