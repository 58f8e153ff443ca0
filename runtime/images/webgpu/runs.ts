// Gives a run its images in the form that its shader has: as they are, in the carrier format, or as buffers.
import { assertWithin } from '../../core/errors.js';
import { isWritten, type ImageParameter } from '../../core/format.js';
import { memoize } from '../../core/layout.js';
import { carrierOf, isDepth } from '../../core/texels.js';
import type { WebGpuBackend } from '../../webgpu/backend.js';
import { whole } from '../../webgpu/tracked.js';
import { assertLevelsApart } from '../aliasing.js';
import type { ImageArgument } from '../backend.js';
import { wholeOf } from '../shape.js';
import { blit } from './blit.js';
import { copyBoxes, copyRows, paddedRowSize } from './copies.js';
import { withImageEntries } from './entries.js';
import { assertUsage, carrierFor, hasUsage, viewOf, type GpuLevel } from './textures.js';

function needsCarrier(level: GpuLevel, { access, sizeOffset, format }: ImageParameter): boolean {
  if (!isWritten(access)) return isDepth(level.shape.format);
  if (carrierOf(level.shape.format) !== format) return true;
  return sizeOffset
    ? !hasUsage(level, 'COPY_SRC') || !hasUsage(level, 'COPY_DST')
    : !hasUsage(level, 'STORAGE_BINDING');
}

const canCopy = (from: GpuLevel, to: GpuLevel): boolean =>
  from.shape.format === to.shape.format && hasUsage(from, 'COPY_SRC') && hasUsage(to, 'COPY_DST');

function transfer(backend: WebGpuBackend, from: GpuLevel, to: GpuLevel): void {
  if (canCopy(from, to)) copyBoxes(backend, wholeOf(from), wholeOf(to));
  else blit(backend, from, to);
}

/** Encodes what must come before the run, and adds what must follow it to `after`. */
function bind(
  backend: WebGpuBackend,
  parameter: ImageParameter,
  { level, count }: ImageArgument<GpuLevel>,
  after: (() => void)[],
  isViewTaken: boolean,
): object {
  const writes = isWritten(parameter.access);
  const held = isViewTaken || needsCarrier(level, parameter) ? carrierFor(backend, level, count) : level;
  if (held !== level) {
    if (writes && !canCopy(held, level)) assertUsage(level, 'RENDER_ATTACHMENT');
    for (let k = 0; k < count; k++) transfer(backend, level.levels[level.index + k], held.levels[k]);
    if (writes) after.push(() => transfer(backend, held, level));
  }
  if (!parameter.sizeOffset) return viewOf(held, count);

  const box = wholeOf(held);
  const bytesPerRow = paddedRowSize(box);
  const size = bytesPerRow * box.size[1] * box.size[2];
  const what = `The size in bytes of ${parameter.name}, which is both loaded and stored,`;
  assertWithin(what, size, 'maxBindingSize', backend.limits.maxBindingSize);
  const words = whole((held.words ??= { ...backend.createBuffer(size), internal: true }));
  copyRows(backend, box, 'to', words, bytesPerRow);
  after.push(() => copyRows(backend, box, 'from', words, bytesPerRow));
  return words;
}

/** Stands in front of the dispatcher, which tuning and graphs use too. */
export function bindImagesInRuns(backend: WebGpuBackend): void {
  const { dispatcher } = backend;
  // In compatibility mode a run may have only one view of a texture.
  const hasOneView = !backend.raw.features.has('core-features-and-limits');
  const { programOf } = dispatcher;
  dispatcher.programOf = memoize((kernel) => programOf(withImageEntries(backend.raw, kernel)));
  const encode = dispatcher.encode.bind(dispatcher);
  dispatcher.encode = (run, ...rest) => {
    const { parameters } = run.kernel;
    if (!parameters.some(({ kind }) => kind === 'image')) return encode(run, ...rest);
    assertLevelsApart(run.kernel, run.resources);
    const after: (() => void)[] = [];
    const firstViews = new Map<unknown, ImageArgument>();
    const resources = run.resources.map((resource, k) => {
      const [parameter, given] = [parameters[k], resource as ImageArgument<GpuLevel>];
      // A sampler has no level.
      const isImage = parameter.kind === 'image' && parameter.access !== 'none' && given.level;
      if (!isImage) return resource;
      const first = firstViews.get(given.memory) ?? given;
      firstViews.set(given.memory, first);
      return bind(
        backend,
        parameter,
        given,
        after,
        hasOneView && (first.level !== given.level || first.count !== given.count),
      );
    });
    encode({ ...run, resources }, ...rest);
    for (const step of after.reverse()) step();
  };
}
