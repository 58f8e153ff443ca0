import * as THREE from 'three';
import { FIELD_OF_VIEW } from '../drawing/camera.js';
import { BACKGROUND, gridTriangles } from '../drawing/layer.js';
import type { Scene, Stage } from '../shell/sample.js';
import { disposeAll } from '../simulation.js';
import { connectThree } from './interop.js';
import { createPool } from './simulation.js';
import { findNormals, ripple, splash } from './waves.kernel.js';

export const kernels = [ripple, splash, findNormals];

function light(color: string, intensity: number, x: number, y: number, z: number): THREE.Light {
  const lamp = new THREE.DirectionalLight(color, intensity);
  lamp.position.set(x, y, z);
  return lamp;
}

export async function start({ gpu, canvas, scaled }: Stage): Promise<Scene> {
  const side = Math.ceil(Math.sqrt(scaled(320 ** 2)));
  const pool = createPool(gpu, side);
  const { renderer, attributeOf } = await connectThree(gpu, canvas);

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
  const view = new THREE.PerspectiveCamera(FIELD_OF_VIEW);

  return {
    canvas,
    caption: `${side} × ${side} points`,
    step: pool.step,
    draw({ eye, width, height }) {
      const size = renderer.getSize(new THREE.Vector2());
      if (size.x !== width || size.y !== height) renderer.setSize(width, height, false);
      Object.assign(view, { aspect: width / height, zoom: Math.min(width / height, 1) }).updateProjectionMatrix();
      view.position.set(eye.x, eye.y, eye.z);
      view.lookAt(0, 0, 0);
      renderer.render(world, view);
    },
    dispose: () => disposeAll(renderer, pool),
  };
}
