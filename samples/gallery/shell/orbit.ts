import { clamp, vec3f } from 'typekernel';
import { reducedMotion } from './pause.js';
import type { Sample } from './sample.js';

const RADIANS_A_PIXEL = 0.006;
/** The drag that a key stands for, in pixels. */
const KEYS: Record<string, [x: number, y: number] | undefined> = {
  ArrowLeft: [-20, 0],
  ArrowRight: [20, 0],
  ArrowUp: [0, -20],
  ArrowDown: [0, 20],
};

/** An eye that circles the origin: by itself, and as the pointer or the arrow keys turn it. */
export class Orbit {
  private yaw = 0;
  private pitch: number;

  constructor(private readonly view: Sample['view']) {
    this.pitch = view.pitch;
  }

  listenTo(surface: HTMLElement, signal: AbortSignal): void {
    const drag = ({ pointerId, movementX, movementY }: PointerEvent): void => {
      if (surface.hasPointerCapture(pointerId)) this.turn(movementX, movementY);
    };
    const press = (event: KeyboardEvent): void => {
      const by = KEYS[event.key];
      if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.turn(...by);
    };
    surface.addEventListener('pointerdown', ({ pointerId }) => surface.setPointerCapture(pointerId), { signal });
    surface.addEventListener('pointermove', drag, { signal });
    surface.addEventListener('keydown', press, { signal });
  }

  advance(dt: number): vec3f {
    if (!reducedMotion.matches) this.yaw += this.view.spin * dt;
    return vec3f(Math.sin(this.yaw), Math.tan(this.pitch), Math.cos(this.yaw)).mul(
      this.view.distance * Math.cos(this.pitch),
    );
  }

  private turn(x: number, y: number): void {
    this.yaw -= RADIANS_A_PIXEL * x;
    this.pitch = clamp(this.pitch + RADIANS_A_PIXEL * y, -1.5, 1.5);
  }
}
