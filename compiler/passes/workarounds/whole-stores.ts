// After `list[k] = item` on a short local array of structs, NVIDIA's GLSL compiler may read `list[0].b` as it was before.
// So each element gets a branch of its own.
import { binary, literal, read } from '../../ir/build.js';
import { lowerStatements } from '../../ir/emitter.js';
import type { Kernel } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { elementAt, storeTo, when } from '../../ir/statements.js';
import { membersOf, scalarOf } from '../../ir/types.js';
import { indicesOf } from '../../ir/walk.js';

const LONGEST = 4;

export function branchOnStoredIndex(kernel: Kernel): Kernel {
  return rewriteBodies(kernel, (body) =>
    lowerStatements(body, (statement, out) => {
      if (statement.kind !== 'store') return statement;
      const { place, value, span } = statement;
      const { root, path } = place;
      const [index] = indicesOf(place);
      const isShort = root.space === 'local' && root.type.kind === 'array' && root.type.length! <= LONGEST;
      if (!isShort || path.length !== 1 || place.type.kind !== 'struct' || index.kind === 'literal') return statement;
      const [at, item] = [out.bind('index', index), out.bind('item', value)].map(read);
      return membersOf(root.type).map((k) =>
        when(binary('==', at, literal(scalarOf(at.type), k)), [storeTo(elementAt(root, k), item, span)], span),
      );
    }),
  );
}
