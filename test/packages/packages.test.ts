// Kernels that call published packages, against the same source run by Node.
import { createDevice, f32 } from 'typekernel';
import { Matrix4, Vector3 } from 'three';
import { afterAll, expect, test } from 'vitest';
import { diagnosticsOf, loadKernels, warningsOf } from '../support/compile.js';
import { besidePackages, onHost, X } from './support.js';

const cpu = await createDevice({ backend: 'cpu' });
afterAll(() => cpu.dispose());

const CASES: Record<string, [top: string, body: string]> = {
  'd3-ease': [
    "import { easeBounceOut, easeCubicInOut, easeElastic, easePolyIn } from 'd3-ease'; const quartic = easePolyIn.exponent(4);",
    'o[0] = easeCubicInOut(x[0]); o[1] = easeBounceOut(x[1]); o[2] = easeElastic(x[0]); o[3] = quartic(x[1]); o[4] = easeElastic.period(x[1])(x[0]);',
  ],
  'gl-matrix': [
    "import { mat4, vec3 } from 'gl-matrix';",
    'const m = mat4.create(), p = vec3.fromValues(x[0], x[1], x[2]); mat4.rotateY(m, m, x[3]); mat4.translate(m, m, p); vec3.transformMat4(p, p, m); o[0] = p[0]; o[1] = p[2];',
  ],
  'gl-matrix, with constants and a scratch array': [
    `import { mat4, type ReadonlyVec3 } from 'gl-matrix'; import * as vec3 from 'gl-matrix/vec3';
     const VIEW = mat4.lookAt(mat4.create(), [1, 2, 3], [0, 0, 0], [0, 1, 0]), seen = vec3.create();
     const depth = (p: ReadonlyVec3) => vec3.transformMat4(seen, p, VIEW)[2];`,
    'o[0] = depth([x[0], x[1], x[2]]); o[1] = depth([x[3], 0, 1]);',
  ],
  "three's functions": [
    "import * as THREE from 'three';",
    'o[0] = THREE.MathUtils.smootherstep(x[1], 0, 2); o[1] = THREE.MathUtils.euclideanModulo(x[2], 3);',
  ],
  "three's classes": [
    "import { Quaternion, Vector3 } from 'three';",
    'const turn = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), x[3]); const p = new Vector3(x[0], x[1], x[2]).applyQuaternion(turn).normalize(); o[0] = p.x; o[1] = p.z;',
  ],
  "three's classes as constants and scratch objects": [
    `import { Euler, Matrix4, Vector3 } from 'three';
     const UP = new Vector3(1, 2, 0).normalize(), TURN = new Matrix4().makeRotationFromEuler(new Euler(1, 2, 3, 'ZYX')), _v = new Vector3();
     function lit(normal: Vector3): number { return _v.copy(normal).reflect(UP).applyMatrix4(TURN).dot(UP); }`,
    'for (let k = 0; k < 2; k++) o[k] = lit(new Vector3(x[k], x[2], 1)); o[2] = _v.set(x[0], 1, 2).applyAxisAngle(UP, x[1]).y;',
  ],
  "three's iterators, and colours from text": [
    "import { Color, Vector3 } from 'three';",
    `const v = new Vector3(x[0], x[1], x[2]), [a, , c] = v; o[0] = a - c; o[1] = Math.max(...v);
     o[2] = new Color('skyblue').multiplyScalar(x[0]).g; o[3] = new Color('skyblue').g;`,
  ],
  "culori's ramps and differences": [
    `import { differenceEuclidean, interpolate } from 'culori';
     const ramp = interpolate(['red', 'rgb(0 200 50)', '#00f'], 'oklab'), distance = differenceEuclidean('oklab');`,
    "o[0] = ramp(x[0]).l; o[1] = ramp(x[1]).b; o[2] = distance({ mode: 'rgb', r: x[0], g: x[1], b: 0 }, { mode: 'rgb', r: 1, g: 1, b: x[0] });",
  ],
  'simplex-noise': [
    `import { createNoise2D, createNoise3D, createNoise4D } from 'simplex-noise';
     function seeded(s: number) { return () => (s = (s * 16807) % 2147483647) / 2147483647; }
     const flat = createNoise2D(seeded(5)), solid = createNoise3D(seeded(6)), moving = createNoise4D(seeded(7));`,
    'o[0] = flat(x[0], x[3]); o[1] = solid(x[0], x[1], x[2]); o[2] = moving(x[0], x[1], x[2], x[3]);',
  ],
  culori: [
    "import { convertRgbToOklab, convertOklabToRgb, convertRgbToHsv, convertHslToRgb, convertRgbToLab } from 'culori';",
    `const c = convertRgbToOklab({ r: x[0], g: x[1], b: 0.1 }); o[0] = c.l; o[1] = c.a; o[2] = convertOklabToRgb(c).g;
     o[3] = convertRgbToOklab({ r: x[0], g: x[0], b: x[0], alpha: x[1] }).alpha; o[4] = convertRgbToHsv({ r: x[0], g: x[1], b: 0 }).h ?? 0;
     o[5] = convertHslToRgb({ h: x[3] * 100, s: x[0], l: x[1] }).b; o[6] = convertRgbToLab({ r: x[0], g: x[1], b: 0.1 }).a;`,
  ],
};

test.each(Object.entries(CASES))('%s', async (_, [top, body]) => {
  const source = besidePackages({
    'main.kernel.ts': `import { kernel, type f32 } from 'typekernel'; ${top}
      export const subject = kernel((x: readonly f32[], o: f32[]) => { ${body} });`,
  });
  expect(await warningsOf(source)).toEqual([]);
  const expected = onHost(top, body);
  const o = cpu.buffer(f32, expected.length);
  cpu.run((await loadKernels(source, { targets: ['cpu'] })).subject, { threads: 1 }, cpu.buffer(f32, X), o);
  expect([...(await o.read())]).toEqual(expected.map((value) => expect.closeTo(value, 3)));
});

test("a package's class is an element or a uniform, if its declaration has all its fields", async () => {
  const head =
    "import { globalId, kernel, struct } from 'typekernel'; import { Matrix4, Quaternion, Vector3 } from 'three';";
  const source = `${head} export const Points = struct<Vector3>();
    export const move = kernel((points: Vector3[], by: Vector3, m: Matrix4) => { points[globalId.x].add(by).applyMatrix4(m); });`;
  const { move, Points } = await loadKernels(besidePackages({ 'main.kernel.ts': source }), { targets: ['cpu'] });
  const [point, by, m] = [new Vector3(1, 2, 3), new Vector3(4, 5, 6), new Matrix4().makeScale(2, 3, 4)];
  const points = cpu.buffer(Points, [point]);
  cpu.run(move, { threads: 1 }, points, by, m);
  expect(await points.read()).toEqual([{ ...point.add(by).applyMatrix4(m) }]);
  const hidden = `${head} export const k = kernel((turns: Quaternion[]) => {});`;
  expect(await diagnosticsOf(besidePackages({ 'main.kernel.ts': hidden }))).toMatchObject([{ code: 'TK1105' }]);
});
