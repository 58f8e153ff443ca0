// A kernel's variants as JavaScript.
import type { ShaderVariant } from '../../../runtime/core/format.js';

/** Its function is source text. */
type VariantSource = Omit<ShaderVariant, 'isUsual'> & { readonly isUsual?: string };

// `dot4I8Packed` and `dot4U8Packed` are a language extension. Where a browser lacks it, a shader that calls them gets
// functions of those names. The compiled kernel does that itself, so no other program carries the code.
const IS_LACKING = `globalThis.navigator?.gpu?.wgslLanguageFeatures?.has('packed_4x8_integer_dot_product') === false`;

function definition(letter: string, scalar: string): string {
  const bytes = (word: string): string => `vec4(${scalar}(${word})) << vec4u(24, 16, 8, 0)`;
  return `fn dot4${letter}8Packed(a: u32, b: u32) -> ${scalar} { return dot((${bytes('a')}) >> vec4u(24), (${bytes('b')}) >> vec4u(24)); }\n`;
}

/** The source of an expression that gives the variants. */
export function variantsScript(variants: readonly Partial<VariantSource>[]): string {
  const text = JSON.stringify(variants);
  const needed = Object.entries({ I: 'i32', U: 'u32' }).filter(([letter]) => text.includes(`dot4${letter}8Packed(`));
  if (needed.length === 0 && !variants.some(({ isUsual }) => isUsual)) return text;
  const definitions = JSON.stringify(needed.map((each) => definition(...each)).join(''));
  const end = needed.length > 0 ? ' + end' : '';
  const members = variants.map((variant) =>
    Object.entries(variant)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => [
        key,
        key === 'isUsual' ? (value as string) : JSON.stringify(value) + (typeof value === 'string' ? end : ''),
      ]),
  );
  // Variants share their flat shaders.
  const texts = members
    .flat()
    .flatMap(([key, code]) => (['specialised', 'shifted', 'isUsual'].includes(key) ? code : []));
  const shared = [...new Set(texts.filter((code, k) => texts.indexOf(code) < k))];
  const named = (code: string): string => (shared.includes(code) ? `s${shared.indexOf(code)}` : code);
  const parameters = [
    ...(end ? [`end = ${IS_LACKING} ? ${definitions} : ''`] : []),
    ...shared.map((code) => `${named(code)} = ${code}`),
  ];
  const list = `[${members.map((each) => `{ ${each.map(([key, code]) => `${key}: ${named(code)}`)} }`)}]`;
  return parameters.length > 0 ? `/* @__PURE__ */ ((${parameters.join(', ')}) => ${list})()` : list;
}
