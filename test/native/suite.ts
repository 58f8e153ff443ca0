// The conformance suite on a native host. Nothing here needs the compiler or a test runner.
import type { Reflection } from '../../compiler/output/reflection.js';
import type { KernelInterface } from '../../runtime/core/format.js';
import { assertResults, type NamedCase } from '../conformance/case.js';
import type { Api } from './egl.js';
import type { BuiltKernel, NativeHost } from './host.js';

/** The codes of the refusals: for every case that needs one of these features, and for the cases listed by id. */
const LACKING = { subgroups: 'TK3102' } as Record<string, string>;
const REFUSED: Record<Api, Record<string, string>> = {
  glsl430: { 'textures/encode': 'TK3104' },
  glsl310es: Object.fromEntries(
    ['encode', 'storeOnly', 'r8unorm', 'rg16float'].map((name) => [`textures/${name}`, 'TK3104']),
  ),
};

const keyOf = ({ name, source }: KernelInterface) => `${name} at ${source.file}:${source.line}:${source.column}`;

export class NativeSuite {
  private readonly kernels: Map<string, BuiltKernel>;

  constructor(built: readonly BuiltKernel[]) {
    this.kernels = new Map(built.map((kernel) => [keyOf(JSON.parse(kernel.json)), kernel]));
  }

  builtFor(kernel: NamedCase['kernel']): BuiltKernel {
    const key = keyOf(kernel as unknown as KernelInterface);
    const built = this.kernels.get(key);
    if (!built) throw new Error(`No shaders were built for ${key}`);
    return built;
  }

  /** Throws unless the case gives the right results, or is refused as listed. */
  check(host: NativeHost, item: NamedCase): 'passed' | 'refused' {
    const built = this.builtFor(item.kernel);
    const { features, refusals }: Reflection = JSON.parse(built.json);
    const listed = features.length > 0 ? features.map((feature) => LACKING[feature]) : [REFUSED[host.api][item.id]];
    const refusal = refusals[host.api];
    if (!listed.includes(refusal?.code as string)) {
      throw new Error(refusal ? `Refused with ${refusal.code}: ${refusal.reason}` : `Not refused with ${listed}`);
    }
    if (refusal) return 'refused';
    assertResults(item, host.run(built, item));
    return 'passed';
  }
}
