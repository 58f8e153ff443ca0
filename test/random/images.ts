// Kernels that load, sample and store images of every format and shape. All their numbers are exact in an f32.
import type { ImageFormat } from 'typekernel';
import { code, joined, optional, print, type Code } from './code.js';
import type { Dice } from './dice.js';
import { channelsOf, sizeAt, type ImageData } from './image-model.js';
import type { Argument, Program, Triple } from './programs.js';

const FLOATS: readonly ImageFormat[] = ['rgba16float', 'rgba32float', 'r32float', 'r16float', 'rg16float', 'rg32float'];
const FRACTIONS: readonly ImageFormat[] = ['rgba8unorm', 'rgba8snorm', 'r8unorm', 'rg8unorm', 'bgra8unorm'];
const INTEGERS = ['rgba8', 'rgba16', 'rgba32', 'r32'].flatMap(
  (name) => [`${name}uint`, `${name}sint`] as ImageFormat[],
);

const LAUNCHES: readonly Triple[] = [
  [5, 3, 1],
  [70, 19, 1],
  [9, 1, 1],
  [4, 3, 2],
];

type Shape = '2D' | '3D' | '2DArray';
interface Image extends ImageData {
  readonly name: string;
  readonly shape: Shape;
  readonly isTexture: boolean;
}

function imageOf(dice: Dice, name: string, shape: Shape, isTexture: boolean, sides: number[]): Image {
  const image = dice.pick([...FLOATS, ...FRACTIONS, ...(isTexture ? FLOATS : INTEGERS)]);
  const { order, kind, least, most } = channelsOf(image);
  const layout = {
    size: sides.slice(0, shape === '2D' ? 2 : 3),
    layers: shape === '2DArray' ? ('array' as const) : undefined,
  };
  const level = (k: number) =>
    dice.many(
      sizeAt(layout, k).reduce((a, b) => a * b, order.length),
      () => (kind === 'float' ? dice.int(0, 99) : dice.int(least, most)),
    );
  const levels = isTexture ? dice.int(1, 1 + Math.floor(Math.log2(Math.max(sides[0], sides[1])))) : 1;
  const [data, ...mipmaps] = dice.many(levels, level);
  return { name, shape, isTexture, image, ...layout, data, mipmaps };
}

/** The arguments of a method that name a place. */
const place = ({ shape }: Image, vector: 'i' | 'f', [x, y, z]: (string | Code)[]): Code =>
  shape === '3D'
    ? code`vec3${vector}(${x}, ${y}, ${z})`
    : code`vec2${vector}(${x}, ${y})${shape === '2D' ? '' : code`, ${z}`}`;

export function images(dice: Dice): Program {
  // A filter writes the own texel of one flat image, which WebGL2 does in a fragment shader.
  const isFilter = dice.chance(30);
  const threads = dice.pick(isFilter ? LAUNCHES.slice(0, 3) : LAUNCHES);
  const shapes: readonly Shape[] = isFilter ? ['2D', '2D'] : ['2D', '2D', '3D', '2DArray'];
  const inputs = dice.many(dice.int(1, 3), (k) =>
    imageOf(dice, `in${k}`, dice.pick(shapes), dice.chance(65), [dice.int(1, 9), dice.int(1, 6), dice.int(2, 4)]),
  );
  // Some end before the last threads, and some after.
  const outputs = dice.many(isFilter ? 1 : dice.pick([1, 1, 2]), (k) => {
    const sides = threads.map((side, axis) => Math.max(side + dice.pick([-1, 0, 0, 0, 2]), axis === 2 ? 2 : 1));
    const image = imageOf(dice, `out${k}`, dice.pick(shapes.slice(threads[2] > 1 ? 2 : 0)), false, sides);
    const x = isFilter ? 'x' : dice.pick(['x', 'x', 'x', 'x + base', `${image.name}.size.x - 1 - x`]);
    return { ...image, own: x === 'x' && image.shape === '2D' ? code`globalId.xy` : place(image, 'i', [x, 'y', 'z']) };
  });

  const channel = (image: Image, texel: Code): Code => {
    const { kind, most } = channelsOf(image.image);
    const value = code`${texel}.${dice.pick([...'xyzw'])}`;
    if (kind.endsWith('norm')) return code`(Math.round(${value} * ${most}) | 0)`;
    return kind === 'float' ? code`(Math.floor(${value} * 16384) % 65521 | 0)` : code`(${value} & 65535 | 0)`;
  };
  const index = (axis: string, level: number): Code =>
    dice.choose([4, () => code`${axis} % 7 + ${dice.int(-1, 1)}`], [level > 0 && 1, () => code`(${value(0)} & 7) - 1`]);
  const loaded = (image: Image, level: number): Code => {
    const mip = image.isTexture && !isFilter && dice.chance(50) ? code`, ${index('base', 0)}` : '';
    return code`${image.name}.load(${place(
      image,
      'i',
      [...'xyz'].map((axis) => index(axis, level)),
    )}${mip})`;
  };
  const sampled = (image: Image): Code => {
    const uv = [...'xyz'].map((axis) =>
      axis === 'z' && image.layers
        ? index('x', 0)
        : `((${axis} * ${dice.int(1, 9)} + base) % 41 - ${dice.int(0, 20)}) / 16`,
    );
    const options = `{ filter: '${dice.pick(['linear', 'nearest'])}', address: '${dice.pick(['clamp', 'repeat', 'mirror'])}' }`;
    const [method, mip] = dice.pick([
      ['sample', ''],
      ['sampleLevel', `, (x % 13 - 1) / 4`],
    ]);
    return code`${image.name}.${method}(${place(image, 'f', uv)}${mip}${dice.pick(['', `, ${options}`, `, ${options}`])})`;
  };
  const value = (level: number, input = dice.pick(inputs), output = dice.pick(outputs)): Code =>
    dice.choose(
      [3, () => channel(input, loaded(input, level))],
      [input.isTexture && FLOATS.includes(input.image) && 3, () => channel(input, sampled(input))],
      [!isFilter && 2, () => channel(output, code`${output.name}.load(${output.own})`)],
      [
        1,
        () => code`${dice.pick(['x', 'sum', `${input.name}.size.y`, input.isTexture ? `${input.name}.levels` : 'y'])}`,
      ],
      [level > 0 && 5, () => code`(${value(level - 1)} ${dice.pick(['+', '-', '^'])} ${value(level - 1)})`],
    );
  /** Some channels are past what the format holds. */
  const store = ({ name, image, own } = dice.pick(outputs)): Code => {
    const { kind, most } = channelsOf(image);
    const parts = dice.many(4, (k) => {
      const whole = k < 2 ? value(1) : code`(sum + x * ${dice.int(1, 99)})`;
      if (kind === 'float') return code`(${whole} & 1023) / 4`;
      const bits = code`((${whole} * 3) & ${most < 256 ? 511 : 131071})`;
      return kind === 'uint'
        ? bits
        : code`(${bits} - ${most < 256 ? 200 : 60000})${kind === 'sint' ? '' : ` / ${most}`}`;
    });
    return code`${name}.store(${own}, vec4${{ uint: 'u', sint: 'i' }[kind as string] ?? 'f'}(${joined(parts, ', ')}));`;
  };
  const statement = (level: number): Code =>
    dice.choose(
      [4, store],
      [2, () => code`sum += ${value(1)};`],
      [level > 0 && 1, () => code`for (let c = 0; c < base; c++) { ${statement(0)} sum &= 65535; }`],
      [level > 0 && 1, () => code`if (${value(0)} & 4) return;`],
      [level > 0 && 2, () => code`if (${value(0)} & 1) { ${statement(0)} }`],
    );

  const args: Argument[] = [
    { name: 'base', declared: 'i32', value: dice.int(0, 3) },
    ...[...inputs, ...outputs].map(({ name, shape, isTexture, image, size, layers, data, mipmaps }) => ({
      name,
      declared: isTexture ? `Texture${shape}` : `Image${shape}<'${image}'>`,
      ...{ image, size, layers, data, mipmaps },
    })),
  ];
  const types = ['i32', ...shapes.slice(1).flatMap((shape) => [`Image${shape}`, `Texture${shape}`])];
  const lines = [
    `import { globalId, kernel, vec2f, vec2i, vec3f, vec3i, vec4f, vec4i, vec4u, ${types.map((name) => `type ${name}`).join(', ')} } from 'typekernel';`,
    `export const main = kernel((${args.map(({ name, declared }) => `${name}: ${declared}`).join(', ')}) => {`,
    'const { x, y, z } = globalId;',
    'let sum = 0;',
    ...dice.many(dice.int(0, 3), () => optional(statement(1))),
    store(),
    '});',
  ];
  const tree = joined(lines, '\n');
  return { tree, source: print(tree), threads, args };
}
