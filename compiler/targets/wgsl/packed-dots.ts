// `dot4I8Packed` and `dot4U8Packed` are a language extension. Where a browser lacks it, a shader that calls them gets
// functions of those names. The compiled kernel does that itself, so no other program carries the code.
import type { ShaderVariant } from '../../../runtime/core/format.js';

const IS_LACKING = `globalThis.navigator?.gpu?.wgslLanguageFeatures?.has('packed_4x8_integer_dot_product') === false`;

function definition(letter: string, scalar: string): string {
  const bytes = (word: string): string => `vec4(${scalar}(${word})) << vec4u(24, 16, 8, 0)`;
  return `fn dot4${letter}8Packed(a: u32, b: u32) -> ${scalar} { return dot((${bytes('a')}) >> vec4u(24), (${bytes('b')}) >> vec4u(24)); }\n`;
}

/** The source of an expression that gives the variants. */
export function variantsScript(variants: readonly ShaderVariant[]): string {
  const text = JSON.stringify(variants);
  const needed = Object.entries({ I: 'i32', U: 'u32' }).filter(([letter]) => text.includes(`dot4${letter}8Packed(`));
  if (needed.length === 0) return text;
  const definitions = JSON.stringify(needed.map((each) => definition(...each)).join(''));
  const member = ([key, value]: [string, unknown]): string =>
    `${key}: ${JSON.stringify(value)}${typeof value === 'string' ? ' + end' : ''}`;
  const extended = `[${variants.map((variant) => `{ ${Object.entries(variant).map(member)} }`)}]`;
  return `/* @__PURE__ */ ((end = ${IS_LACKING} ? ${definitions} : '') => ${extended})()`;
}
