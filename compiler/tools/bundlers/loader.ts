// For a bundler that takes webpack's loaders but not its plugins, as Turbopack does.
import type { LoaderContext } from 'webpack';
import type { BuildOptions } from '../../compiler.js';
import { CompileError, formatReport } from '../../diagnostics/report.js';
import { cached } from '../../ir/collections.js';
import { ModuleBuilder, moduleOf } from '../module-builder.js';
import { assertToolOptions } from '../options.js';

const builders = new Map<string, ModuleBuilder>();

/** The loader for *.kernel.ts files. It gives JavaScript. */
export default function typekernel(this: LoaderContext<BuildOptions>): void {
  const { rootContext, resourcePath } = this;
  const options = this.getOptions();
  assertToolOptions(options);
  const key = JSON.stringify([rootContext, options]);
  const builder = cached(builders, key, () => new ModuleBuilder(rootContext, options));
  const { code, map, errors, warnings, dependencies } = moduleOf(builder.compile(resourcePath), 'js');
  for (const dependency of dependencies) this.addDependency(dependency);
  for (const warning of warnings) this.emitWarning(withoutStack(formatReport(warning)));
  // A loader that throws loses its dependencies, and then mending a helper would not end the error.
  if (code === undefined) this.emitError(withoutStack(new CompileError(errors).message));
  this.callback(null, code ?? '', map && JSON.stringify(map));
}

const withoutStack = (message: string): Error => Object.assign(new Error(message), { stack: '' });
