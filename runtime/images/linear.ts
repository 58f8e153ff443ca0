// The CPU and WebGL2 keep each level as a buffer of its texels.
import type { Backend, ByteRange } from '../core/backend.js';
import { isWritten, type ImageParameter, type Triple } from '../core/format.js';
import { carrierOf, texelFormat } from '../core/texels.js';
import { assertLevelsApart } from './aliasing.js';
import type { Box, ImageArgument, ImageBackend, ImageShape, Level } from './backend.js';
import { byteSize, isBox, texelCount } from './shape.js';

export interface LinearLevel<Memory> extends Level {
  readonly memory: Memory;
  /** Rises with each change to its texels. */
  version: number;
  /** Its texels in the carrier format, and the levels' versions that it was made from. */
  carrier?: { readonly level: LinearLevel<Memory>; readonly count: number; versions?: string };
}

export interface Store<Memory, L extends LinearLevel<Memory>> {
  /** One level, in memory of that size. */
  allocate(shape: ImageShape, size: number): L;
  free(level: L): void;
  /** Whether its texels may change between calls. */
  isExposed(level: L): boolean;
  /** Its bytes are about to be read, or partly written. */
  fetch?(level: L): void;
  /** Its bytes have been written. */
  commit?(level: L): void;
  /** Writes the level's texels in another format, or averaged to a smaller size. */
  convert(from: L, to: ByteRange<Memory>, shape: ImageShape): void;
  /** Gives a level its carrier's texels, if it has a quicker way than `convert`. */
  restore?(carrier: L, level: L): boolean;
  /** What the backend's `dispatch` takes. */
  resource(level: L): unknown;
}

/** A sampler's resource readies itself. */
type Argument<L extends Level> = ImageArgument<L> | { prepare(): void };

/** Where a kernel finds a level among all of an image's, in texels. Each has at most half of the one before. */
const levelStart = (texels: number, index: number): number => 2 * (texels - (texels >> index));

/** Where a box's rows lie: the first one's offset, and the bytes from row to row and from slice to slice. */
interface Rows<Memory> {
  readonly memory: Memory;
  readonly offset: number;
  readonly row: number;
  readonly slice: number;
}

/** Calls `move` for each stretch of bytes that is unbroken on both sides. */
function eachRun<A, B>(
  a: Rows<A>,
  b: Rows<B>,
  [rowSize, height, depth]: Triple,
  move: (a: ByteRange<A>, b: ByteRange<B>) => void,
): void {
  const rows = a.row === rowSize && b.row === rowSize ? height : 1;
  const slices = a.slice === rowSize * rows && b.slice === a.slice ? depth : 1;
  const size = rowSize * rows * slices;
  for (let z = 0; z < depth; z += slices) {
    for (let y = 0; y < height; y += rows) {
      const at = <M>({ memory, offset, row, slice }: Rows<M>): ByteRange<M> => ({
        memory,
        offset: offset + z * slice + y * row,
        size,
      });
      move(at(a), at(b));
    }
  }
}

/** A box's size, with its width in bytes. */
const extentOf = ({ level, size }: Box): Triple => [size[0] * texelFormat(level.shape.format).size, size[1], size[2]];

function rowsOf<Memory>({ level: { memory, shape }, origin: [x, y, z] }: Box<LinearLevel<Memory>>): Rows<Memory> {
  const { size } = texelFormat(shape.format);
  const row = shape.size[0] * size;
  const slice = row * shape.size[1];
  return { memory, offset: z * slice + y * row + x * size, row, slice };
}

const packed = <M>(memory: M, offset: number, [row, height]: Triple): Rows<M> => ({
  memory,
  offset,
  row,
  slice: row * height,
});

const partOf = ({ memory, offset, size }: ByteRange<Uint8Array>): Uint8Array => memory.subarray(offset, offset + size);

export const bytesOfLevel = <Memory>({ memory, shape }: LinearLevel<Memory>): ByteRange<Memory> => ({
  memory,
  offset: 0,
  size: byteSize(shape),
});

type Operations<L extends Level, Memory> = Pick<
  ImageBackend<L, Memory>,
  'write' | 'read' | 'copy' | 'clear' | 'shrink'
>;

/** Also has the backend's runs take images. */
export function linearImages<Memory, L extends LinearLevel<Memory>>(
  backend: Backend<Memory>,
  store: Store<Memory, L>,
): Operations<L, Memory> {
  function change(level: L, isWhole: boolean, work: () => void): void {
    if (isWhole) backend.recycle?.(level.memory);
    else store.fetch?.(level);
    work();
    changed(level);
  }

  function changed(level: L): void {
    level.version++;
    store.commit?.(level);
  }

  /** The levels as the kernel's code reads them: in the carrier format, one after the other. */
  function carry({ level, count }: ImageArgument<L>): L {
    const format = carrierOf(level.shape.format);
    if (format === level.shape.format && count === 1) {
      store.fetch?.(level);
      return level;
    }
    const [texels, { size }] = [texelCount(level.shape.size), texelFormat(format)];
    if (level.carrier && level.carrier.count < count) store.free(level.carrier.level as L);
    if (!level.carrier || level.carrier.count < count) {
      level.carrier = undefined;
      const shape = { ...level.shape, format, levels: 1 };
      level.carrier = { level: store.allocate(shape, size * (count > 1 ? 2 * texels : texels)), count };
    }
    const { carrier } = level;
    const { memory } = carrier.level;
    const sources = level.levels.slice(level.index, level.index + count);
    const versions = sources.map(({ version }) => version).join();
    if (carrier.versions !== versions || sources.some(store.isExposed)) {
      backend.recycle?.(memory);
      sources.forEach((source, k) => {
        const shape = { ...source.shape, format };
        const range = { memory, offset: size * levelStart(texels, k), size: byteSize(shape) };
        if (format !== source.shape.format) return store.convert(source, range, shape);
        store.fetch?.(source);
        backend.copy(bytesOfLevel(source), range);
      });
      carrier.versions = versions;
    }
    return carrier.level as L;
  }

  const dispatch = backend.dispatch.bind(backend);
  backend.dispatch = (run) => {
    const { parameters } = run.kernel;
    if (!parameters.some(({ kind }) => kind === 'image')) return dispatch(run);
    assertLevelsApart(run.kernel, run.resources);
    const written: [level: L, carrier: L][] = [];
    const resources = run.resources.map((resource, k) => {
      if (parameters[k].kind !== 'image') return resource;
      const given = resource as Argument<L>;
      if ('prepare' in given) {
        given.prepare();
        return given;
      }
      const { access } = parameters[k] as ImageParameter;
      const carrier = access === 'none' ? given.level : carry(given);
      if (isWritten(access)) written.push([given.level, carrier]);
      return store.resource(carrier);
    });
    dispatch({ ...run, resources });
    for (const [level, carrier] of written) {
      changed(carrier);
      if (carrier === level || store.restore?.(carrier, level)) continue;
      store.convert(carrier, bytesOfLevel(level), level.shape);
      changed(level);
    }
  };

  return {
    write(to, bytes) {
      const extent = extentOf(to);
      change(to.level, to.isWhole, () =>
        eachRun(packed(bytes, 0, extent), rowsOf(to), extent, (part, range) => backend.write(range, partOf(part))),
      );
    },
    async read(from) {
      const [rows, extent] = [rowsOf(from), extentOf(from)];
      const size = (extent[2] - 1) * rows.slice + (extent[1] - 1) * rows.row + extent[0];
      store.fetch?.(from.level);
      const spanned = await backend.read({ memory: rows.memory, offset: rows.offset, size });
      if (size === texelCount(extent)) return spanned;
      const bytes = new Uint8Array(texelCount(extent));
      const source = { ...rows, memory: new Uint8Array(spanned), offset: 0 };
      eachRun(source, packed(bytes, 0, extent), extent, (part, { offset }) => bytes.set(partOf(part), offset));
      return bytes.buffer;
    },
    copy(from, to) {
      const extent = extentOf(isBox(from) ? from : (to as Box));
      const [source, target] = [from, to].map((side) =>
        isBox(side) ? rowsOf(side) : packed(side.memory, side.offset, extent),
      );
      const work = (): void => eachRun(source, target, extent, (a, b) => backend.copy(a, b));
      if (isBox(from)) store.fetch?.(from.level);
      if (isBox(to)) change(to.level, to.isWhole, work);
      else work();
    },
    clear(box) {
      const rows = rowsOf(box);
      change(box.level, box.isWhole, () => eachRun(rows, rows, extentOf(box), (range) => backend.clear(range)));
    },
    shrink: (from, to) => change(to, true, () => store.convert(from, bytesOfLevel(to), to.shape)),
  };
}
