import * as THREE from 'three';
import type { Image } from 'typekernel';
import { BACKGROUND } from '../drawing/layer.js';
import type { Scene, Stage } from '../shell/sample.js';
import { connectThree } from '../waves/interop.js';

/** The fluid's edges wrap around, as a torus's do. */
export async function createTorus(
  { gpu, canvas }: Stage,
  picture: Image<'rgba8unorm-srgb'>,
): Promise<Pick<Scene, 'draw' | 'dispose'>> {
  const { renderer, textureOf, render } = await connectThree(gpu, canvas);
  const material = new THREE.MeshPhongMaterial({ map: textureOf(picture), specular: '#222', shininess: 60 });
  const torus = new THREE.Mesh(new THREE.TorusGeometry(1.1, 0.6, 48, 96), material);
  const lamp = new THREE.DirectionalLight('white', 2);
  lamp.position.set(1, 2, 3);
  const world = new THREE.Scene().add(torus, lamp, new THREE.AmbientLight('white', 1.5));
  world.background = new THREE.Color().setRGB(...BACKGROUND, THREE.SRGBColorSpace);
  return { draw: (camera) => render(world, camera), dispose: () => renderer.dispose() };
}
