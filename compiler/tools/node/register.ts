// `node --import typekernel/register app.ts`, and the same in Deno.
import Module, { createRequire } from 'node:module';

type Hooks = Partial<typeof import('./kernel-hooks.js') & typeof import('./typescript-hooks.js')>;

/** Node has it from 22.15 on, and has since deprecated `register`. */
const { registerHooks } = Module as { registerHooks?: (hooks: Hooks) => void };
/** The hooks that are registered last run first. */
const FILES = ['./typescript-hooks.js', './kernel-hooks.js'];

if (registerHooks) {
  // An `import` would load the compiler in this thread for `register` too, and an `await` would rule out `--require`.
  const require = createRequire(import.meta.url);
  for (const { initialize, resolve, load } of FILES.map((file): Hooks => require(file))) {
    initialize?.();
    registerHooks({ resolve, load });
  }
} else {
  for (const file of FILES) Module.register(file, import.meta.url);
}
process.setSourceMapsEnabled(true);
