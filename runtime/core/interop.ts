// Work in a caller's encoder, and buffers over a caller's memory.
import type { Heap } from './allocation.js';
import { assertDataType, DeviceBuffer, wholeNumber } from './buffer.js';
import type { RuntimeDevice } from './device.js';
import type { ElementType } from './element-type.js';
import { fail } from './errors.js';
import { CheckingRecorder } from './recorder.js';

/** Records into a caller's command encoder. */
export class EncoderRecorder extends CheckingRecorder {
  constructor(
    readonly device: RuntimeDevice,
    readonly encoder: GPUCommandEncoder,
  ) {
    const backend = device.heap.use();
    if (!backend.record) fail('unsupported', `Only webgpu records into an encoder, and this is ${backend.name}`);
    if (!encoder?.beginComputePass) fail('argument', 'encoder must be a GPUCommandEncoder');
    super(device.heap, {
      dispatch: (dispatch) => backend.record!(encoder, () => backend.dispatch(dispatch)),
      copy: (from, to) => backend.record!(encoder, () => backend.copy(from, to)),
      clear: (range) => backend.record!(encoder, () => backend.clear(range)),
      perform: (work) => backend.record!(encoder, work),
    });
  }
}

export function wrapBuffer(heap: Heap, type: ElementType, handle: object, length?: number): DeviceBuffer {
  const backend = heap.use();
  assertDataType(type);
  if (type.createBuffer) fail('argument', 'One buffer cannot be wrapped as columns');
  const { memory, size } = backend.wrap(handle);
  const room = Math.floor(size / type.stride);
  if (!room) fail('argument', 'The buffer is smaller than one element');
  length = wholeNumber('length', length ?? room, room);
  return new DeviceBuffer(
    heap.track(memory, () => backend.unwrap?.(memory)),
    type,
    length,
    0,
    true,
  );
}
