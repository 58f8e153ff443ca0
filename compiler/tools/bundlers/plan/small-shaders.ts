// Makes the WGSL of a pack smaller to download.
import { gzipSync } from 'node:zlib';
import { fromSteps, toSteps } from '../../../../runtime/core/steps.js';

const SHADER = /(?<="(?:code|specialised|shifted)":)"(?:[^"\\]|\\.)*"/g;

/** The function that a pack must import if it names it. */
export const EXPAND = 'fromSteps';

/** Written-out loops are in long shaders. A short one would not pay for the code that reads steps. */
const LEAST_LENGTH = 5000;

/** A space is needed between two names or numbers, and between two operators. */
const SPACE = /((?<=\p{XIDC}) (?=\p{XIDC})|(?<=[-+*/%&|^<>=!]) (?=[-+*/%&|^<>=!]))| /gu;

/** A comment marks a loop that the runtime finds by its text. */
export const withoutSpaces = (code: string): string => (code.includes('//') ? code : code.replace(SPACE, '$1'));

/** Takes the JavaScript of a kernel's WGSL program. */
export function withSmallShaders(program: string): string {
  return program.replace(SHADER, (given) => {
    const code = withoutSpaces(JSON.parse(given));
    const literal = JSON.stringify(code);
    if (literal.length < LEAST_LENGTH) return literal;
    const steps = JSON.stringify(toSteps(code));
    const isBetter = gzipSync(steps).length < 0.9 * gzipSync(literal).length;
    return isBetter && fromSteps(JSON.parse(steps)) === code ? `${EXPAND}(${steps})` : literal;
  });
}
