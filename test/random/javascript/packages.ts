// Calls into three.js and gl-matrix, often with one object in two roles. The numbers stay small and whole, so exact.
import { code, optional, type Code } from '../code.js';
import type { Dice } from '../dice.js';

export const PACKAGE_DECLARATIONS = [
  "import { vec3 } from 'gl-matrix';",
  "import { Box3, Matrix4, Vector3 } from 'three';",
  'const STEP = new Vector3(1, -2, 3), SHEAR = new Matrix4().makeShear(1, 0, 2, 0, -1, 1), SPARE = new Vector3();',
];

export function packageSteps(dice: Dice): { steps: Code[]; readable: string[] } {
  const number = () => dice.pick(['(a & 7)', '(b & 15) - 8', 'i % 5', '2', '-1', '0']);
  const numbers = () => dice.many(3, number).join(', ');
  const [vectors, arrays] = [[dice.name('point')], [dice.name('triple')]];
  const steps = [
    code`const ${vectors[0]} = new Vector3(${numbers()});`,
    code`const ${arrays[0]} = vec3.fromValues(${numbers()});`,
  ];
  const [vector, array] = [vectors, arrays].map((names) => () => dice.pick(names));
  const operand = () => (dice.chance(20) ? 'STEP' : vector());

  const withThree = (target = vector()): string =>
    dice.choose(
      [4, () => `${target}.${dice.pick(['add', 'sub', 'min', 'max', 'copy'])}(${operand()})`],
      [2, () => `${target}.${dice.pick(['cross', 'multiply'])}(${operand()}).clampScalar(-40, 40)`],
      [
        2,
        () => `${target}.${dice.pick(['subVectors', 'crossVectors'])}(${operand()}, ${operand()}).clampScalar(-40, 40)`,
      ],
      [1, () => `${target}.applyMatrix4(SHEAR).round().clampScalar(-40, 40)`],
      [1, () => `${target}.setComponent(i % 3, ${number()})`],
      [1, () => `${target}.fromArray(${array()})`],
      [1, () => `${target}.sub(SPARE.copy(${vector()}).add(STEP))`],
      [1, () => `new Box3().setFromPoints([${operand()}, ${operand()}]).clampPoint(${operand()}, ${target})`],
    );
  const withGlMatrix = (target = array()): string =>
    dice.choose(
      [4, () => `vec3.${dice.pick(['add', 'subtract', 'min', 'max'])}(${target}, ${array()}, ${array()})`],
      [
        2,
        () =>
          `vec3.max(${target}, vec3.min(${target}, vec3.cross(${target}, ${array()}, ${array()}), [9, 9, 9]), [-9, -9, -9])`,
      ],
      [1, () => `vec3.scaleAndAdd(${target}, ${array()}, [1, 2, 3], ${number()})`],
      [1, () => `${vector()}.toArray(${target})`],
    );
  const declare = (names: string[], value: string): Code => {
    names.push(dice.name('other'));
    return code`const ${names.at(-1)!} = ${value};`;
  };
  const call = () => dice.pick([withThree, withGlMatrix])();
  const step = (): Code =>
    dice.choose(
      [4, () => code`${call()};`],
      [2, () => code`if (a > b) ${call()};`],
      [1, () => code`for (let k = 0; k < i % 3; k++) ${call()};`],
      [2, () => declare(vectors, withThree(dice.chance(50) ? vector() : `${operand()}.clone()`))],
      [2, () => declare(arrays, withGlMatrix())],
      [1, () => declare(arrays, `vec3.clone(${array()})`)],
    );
  steps.push(...dice.many(5, () => optional(step())));
  return {
    steps,
    readable: [
      ...vectors.map((name) => `(${name}.dot(STEP) | 0)`),
      ...arrays.map((name) => `(vec3.dot(${name}, [1, 10, 100]) | 0)`),
    ],
  };
}
