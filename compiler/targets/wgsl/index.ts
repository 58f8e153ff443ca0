import type { Target } from '../target.js';
import { bindingsOf } from './bindings.js';
import { variantsForConstants } from './constant-variants.js';
import { literalShaders } from './literal-shaders.js';
import { localBytesOf } from './locals.js';
import { printWgsl } from './printer.js';
import { Shaders } from './shaders.js';
import { shapeOf } from './variants.js';
import { variantsScript } from './variants-script.js';

export const wgsl: Target = {
  name: 'wgsl',
  cites: 'nothing',
  emit(source, described, { optimize }) {
    const made = new Shaders(source, described, optimize);
    const shaders = variantsForConstants(made.kernel, optimize).map((each, _, [first]) => {
      const [lowered, usual, shape] = [made.forAnyRun(each), made.forUsualRuns(each), shapeOf(each)];
      const variant = { code: made.print(lowered), ...shape, specialised: usual?.print(true) };
      // Every further shader is one more for `prepare` to compile, so only the largest launches have this one.
      const isLargest = shape.hardwareOnly || shape.minThreads === first.minThreads;
      const isShifted = usual?.test || (isLargest && made.specialisation?.suitsSubarrays);
      const shifted = isShifted ? usual?.print(false) : undefined;
      return { lowered, suffix: each.suffix, shape, variant: { ...variant, shifted, isUsual: usual?.test?.() } };
    });
    const variants = shaders.map(({ variant }) => variant);
    const literals = optimize ? literalShaders(source, made.kernel, described) : [];
    const members = [
      `variants: ${variantsScript(variants)}`,
      ...(variants.some((each) => each.specialised && !each.isUsual)
        ? [`isUsual: ${made.specialisation!.test()}`]
        : []),
      ...(literals.length > 0 ? [`literals: ${variantsScript(literals)}`] : []),
    ];
    const bindings = bindingsOf(shaders[0].lowered, described).map(({ binding, variable, access }) => ({
      binding,
      name: variable.name,
      kind: variable.sampler ? 'sampler' : variable.space,
      access,
    }));
    return {
      files: shaders.map(({ suffix, lowered }) => ({ suffix, text: printWgsl(lowered, described) })),
      localBytes: Math.max(...shaders.map(({ lowered }) => localBytesOf(lowered))),
      reflection: {
        entryPoint: 'main',
        group: 0,
        bindings,
        // A host that takes the first that fits its limits must get one that it can run.
        variants: shaders
          .map(({ suffix, shape }) => ({ file: described.name + suffix, ...shape }))
          .sort((a, b) => Number(!!a.features) - Number(!!b.features)),
      },
      program: { code: `{ ${members.join(', ')} }`, mappings: [] },
    };
  },
};
