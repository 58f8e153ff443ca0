// npm run -s script test/packages/whole-sweep.ts -- [--on cpu,webgpu] [--only PATTERN] [--from N] [--to N]
import { parseArgs } from 'node:util';
import { createDevice } from 'typekernel';
import { subjects, sweep, type Outcome } from './sweep.js';

const { values } = parseArgs({
  options: {
    on: { type: 'string', default: 'cpu' },
    only: { type: 'string', default: '' },
    from: { type: 'string', default: '0' },
    to: { type: 'string', default: 'Infinity' },
  },
});
const devices = await Promise.all(values.on.split(',').map((backend) => createDevice({ backend: backend as 'cpu' })));
const chosen = subjects()
  .filter(({ name }) => new RegExp(values.only).test(name))
  .slice(Number(values.from), Number(values.to));
const outcomes: Outcome[] = [];
while (chosen.length > 0) {
  for (const outcome of await sweep(chosen.splice(0, 100), devices)) {
    outcomes.push(outcome);
    if (outcome.kind !== 'right') console.log(`${outcome.kind} ${outcome.name}: ${outcome.why}`);
  }
}
const count = (kind: Outcome['kind']) => outcomes.filter((outcome) => outcome.kind === kind).length;
console.log(`Of ${outcomes.length}: ${count('right')} right, ${count('refused')} refused, ${count('wrong')} wrong.`);
process.exit(count('wrong') === 0 && count('right') >= 0.9 * outcomes.length ? 0 : 1);
