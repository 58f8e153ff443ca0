import * as THREE from 'three';
import { BACKGROUND, gridTriangles } from '../drawing/layer.js';
import { slider } from '../shell/controls.js';
import type { Scene, Stage } from '../shell/sample.js';
import { disposeAll } from '../simulation.js';
import { connectThree } from './interop.js';
import { createPool, DEFAULTS } from './simulation.js';
import { findNormals, ripple, splash } from './waves.kernel.js';

export const kernels = [ripple, splash, findNormals];

const settings = { ...DEFAULTS };
export const controls = [slider('Drops a second', settings, 'dropsASecond', [0, 10, 0.5])];

function light(color: string, intensity: number, x: number, y: number, z: number): THREE.Light {
  const lamp = new THREE.DirectionalLight(color, intensity);
  lamp.position.set(x, y, z);
  return lamp;
}

export async function start({ gpu, canvas, scaled }: Stage): Promise<Scene> {
  const side = Math.ceil(Math.sqrt(scaled(320 ** 2)));
  const pool = createPool(gpu, side, settings);
  const { renderer, attributeOf, render } = await connectThree(gpu, canvas);

  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', attributeOf(pool.positions))
    .setAttribute('normal', attributeOf(pool.normals))
    .setIndex(new THREE.BufferAttribute(gridTriangles(side, side), 1));
  // three.js cannot read the positions to find this out.
  geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 3);

  const world = new THREE.Scene().add(
    new THREE.Mesh(geometry, new THREE.MeshPhongMaterial({ color: '#1673b8', specular: '#777', shininess: 90 })),
    light('#ffd9b0', 2, -1, 1.1, -3),
    light('#70e0ff', 2.5, 3, 0.8, 1),
    light('#c080ff', 1, -2, 1, 2),
  );
  world.background = new THREE.Color().setRGB(...BACKGROUND, THREE.SRGBColorSpace);

  return {
    canvas,
    caption: `${side} × ${side} points`,
    threads: side ** 2,
    step: pool.step,
    draw: (camera) => render(world, camera),
    dispose: () => disposeAll(renderer, pool),
  };
}
