import { clamp, vec3f } from 'typekernel';
import type { Sample } from './sample.js';

const RADIANS_A_PIXEL = 0.006;
const reducedMotion = matchMedia('(prefers-reduced-motion)');

/** An eye that circles the origin: by itself, and as the pointer drags it. */
export class Orbit {
  private yaw = 0;
  private pitch: number;

  constructor(
    private readonly view: Sample['view'],
    surface: HTMLElement,
  ) {
    this.pitch = view.pitch;
    surface.onpointerdown = ({ pointerId }) => surface.setPointerCapture(pointerId);
    surface.onpointermove = ({ pointerId, movementX, movementY }) => {
      if (!surface.hasPointerCapture(pointerId)) return;
      this.yaw -= RADIANS_A_PIXEL * movementX;
      this.pitch = clamp(this.pitch + RADIANS_A_PIXEL * movementY, -1.5, 1.5);
    };
  }

  advance(dt: number): vec3f {
    if (!reducedMotion.matches) this.yaw += this.view.spin * dt;
    return vec3f(Math.sin(this.yaw), Math.tan(this.pitch), Math.cos(this.yaw)).mul(
      this.view.distance * Math.cos(this.pitch),
    );
  }
}
