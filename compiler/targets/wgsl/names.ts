import { GATE_NAME } from '../../../runtime/core/format.js';
import { BUILTINS, spellBuiltin } from '../../builtins/index.js';
import type { Call } from '../../builtins/builtin.js';
import type { Kernel } from '../../ir/nodes.js';
import { allBodies, walkExpressions, walkStatements } from '../../ir/walk.js';
import type { NameRules } from '../namer.js';
import { isGiven, symbolOf } from '../../analysis/constants.js';

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

/** The keywords and reserved words of the specification, and those that earlier drafts and naga reserve. */
const FORBIDDEN = words(`
  alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let
  loop override requires return struct switch true var while
  NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become binding_array cast
  catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept const_cast
  consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit
  export extends extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl
  implements import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
  mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of
  operator package packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public
  readonly ref regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm static
  static_assert static_cast std subroutine super target template this thread_local throw trait try type typedef typeid
  typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly yield
`);

/** Predeclared names that the printer writes. A declaration of the same name would hide them. */
const PRINTED = words(`
  main array atomic bool f16 f32 i32 u32 select arrayLength read read_write write storage uniform workgroup
  workgroupBarrier storageBarrier textureBarrier workgroupUniformLoad textureLoad textureStore textureDimensions
  sampler textureSampleLevel textureNumLayers
  atomicLoad atomicStore atomicAdd atomicSub atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange
  atomicCompareExchangeWeak
`);
const PRINTED_TYPES =
  /^(vec[234][fhiu]?|mat[234]x[234][fh]?|texture_(storage_)?[23]d(_array)?|r(gba)?(8|16|32)(float|[us]norm|[us]int))$/;

/** Whether a module that declares this name is wrong, or may lose a builtin. */
export const isWgslWord = (name: string): boolean => isPrinted(name) || BUILTINS.get(name)?.wgsl !== undefined;

const isPrinted = (name: string): boolean => FORBIDDEN.has(name) || PRINTED.has(name) || PRINTED_TYPES.test(name);

export const FIELD_RULES: NameRules = { unicode: true, isReserved: (name) => FORBIDDEN.has(name) };

/** A builtin's name, such as `step` or `length`, is left to the user unless the kernel calls that builtin. */
export function rulesFor(kernel: Kernel): NameRules {
  const called = new Set<string>();
  const note = (call: Call): void => {
    const blanks = call.args.map(() => '');
    for (const [word] of spellBuiltin('wgsl', call, blanks).matchAll(/\w+/g)) called.add(word);
  };
  for (const body of allBodies(kernel)) {
    walkExpressions(body, (expr) => expr.kind === 'builtin' && note(expr));
    walkStatements(
      body,
      (statement) => statement.kind === 'subgroup' && note({ ...statement, type: statement.result.type }),
    );
  }
  const symbols = new Set(kernel.parameters.filter(isGiven).map(({ name }) => symbolOf(name)));
  return {
    unicode: true,
    isReserved: (name) => name === GATE_NAME || isPrinted(name) || called.has(name) || symbols.has(name),
  };
}
