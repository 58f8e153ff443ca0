// `node --import typekernel/register app.ts`
import { register } from 'node:module';

process.setSourceMapsEnabled(true);
// The hooks that are registered last run first.
register('./typescript-hooks.js', import.meta.url);
register('./kernel-hooks.js', import.meta.url, {
  data: { warningsAsErrors: process.env.TYPEKERNEL_WARNINGS_AS_ERRORS === '1' },
});
