import { execFileSync } from 'node:child_process';
import { reportMissing } from '../support/backends.js';
import { createContext } from './egl.js';

/** For `skipIf`. Without OpenGL or glslangValidator it says so, or throws under `CI=true`. */
export function lacksOpenGl(): boolean {
  try {
    execFileSync('glslangValidator', ['--version']);
    createContext('glsl430').destroy();
    return false;
  } catch (cause) {
    const packages = 'glslang-tools libegl1 libegl-mesa0 libgl1-mesa-dri';
    reportMissing('Native OpenGL', `${cause} (apt-get install ${packages})`);
    return true;
  }
}
