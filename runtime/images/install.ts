// Adds images to a backend, and to the classes of devices and recorders. A program without images has none of this.
import type { Backend } from '../core/backend.js';
import { RuntimeDevice } from '../core/device.js';
import { unwrapCalls } from '../core/handle.js';
import { CheckingRecorder } from '../core/recorder.js';
import type { ImageBackend } from './backend.js';
import type { AnyCanvas } from './canvases.js';
import { clearImage, copyImage, generateMipmaps } from './commands.js';
import { FRONT, presentImage } from './front.js';
import { Region } from './image.js';

/** No call of these can succeed without an image, and so without this file. */
function addMethods(): void {
  const { copy, clear } = CheckingRecorder.prototype;
  const forRecorders: Pick<CheckingRecorder, 'copy' | 'clear' | 'generateMipmaps'> & ThisType<CheckingRecorder> = {
    copy(from, to) {
      if (from instanceof Region || to instanceof Region) copyImage(this, from, to);
      else copy.call(this, from, to);
    },
    clear(target) {
      if (target instanceof Region) clearImage(this, target);
      else clear.call(this, target);
    },
    generateMipmaps(image) {
      generateMipmaps(this, image);
    },
  };
  const forDevices = {
    present(this: RuntimeDevice, image: unknown, canvas: AnyCanvas): void {
      presentImage(this.heap, image, canvas);
    },
  };
  [forRecorders, forDevices].forEach(unwrapCalls);
  Object.assign(CheckingRecorder.prototype, forRecorders);
  Object.assign(RuntimeDevice.prototype, forDevices);
}

export function installImages(backend: Pick<Backend, 'images'>, own: ImageBackend): void {
  if (!CheckingRecorder.prototype.generateMipmaps) addMethods();
  const images = { ...own, ...FRONT };
  backend.images = () => images;
}
