// WGSL's uniformity analysis (section 15.2 of its specification), on the same control flow that the WGSL printer gets.
// A node stands for a value or a point of control, and its edges lead to what it depends on.
import { diagnostic, type Diagnostic, type Note, type Problem } from '../diagnostics/diagnostic.js';
import { addTo } from '../ir/collections.js';
import type { Block, Expr, InputName, Kernel, Statement, StatementOf, Variable } from '../ir/nodes.js';
import type { Span } from '../ir/span.js';
import { expressionsOf, fallsThrough, jumpsOutOf, operandsOf, someStatement, walkStatements } from '../ir/walk.js';
import { accessesOf } from './access.js';
import { PROBLEMS } from './problems.js';

interface Node {
  readonly inputs: Node[];
  readonly note?: Note;
  /** A source of differences between threads. */
  readonly varies?: true;
}

interface Demand {
  readonly node: Node;
  readonly problem: Problem;
  readonly message: string;
  readonly span: Span;
}

/** Each local variable's current value. */
type Values = Map<Variable, Node>;

interface LoopExits {
  readonly breaks: Values[];
  readonly continues: Values[];
}

const VARYING_INPUTS: readonly InputName[] = ['globalId', 'localId', 'localIndex', 'subgroupInvocationId'];
/** Their second argument is the same for all threads. */
const STEERED_SHUFFLES: readonly string[] = ['subgroupShuffleUp', 'subgroupShuffleDown', 'subgroupShuffleXor'];
const MOST_NOTES = 8;

export const isCollective = ({ kind }: Statement): boolean =>
  kind === 'barrier' || kind === 'uniformLoad' || kind === 'subgroup';

/** Reports each barrier, uniform load and subgroup operation that threads may not reach together. Takes flat jumps. */
export function checkUniformity(kernel: Kernel): Diagnostic[] {
  if (!someStatement(kernel.body, isCollective)) return [];
  const graph = new Graph(kernel);
  graph.block(kernel.body, { inputs: [] });

  const causes = traceCauses(graph.demands.map(({ node }) => node));
  const reported = new Set<string>();
  return graph.demands.flatMap(({ node, problem, message, span }) => {
    const where = `${span.source.path}:${span.start}`;
    if (!causes.has(node) || reported.has(where)) return [];
    reported.add(where);
    const notes: Note[] = [];
    for (let step: Node | undefined = node; step; step = causes.get(step)) if (step.note) notes.push(step.note);
    notes.splice(MOST_NOTES - 1, notes.length - MOST_NOTES);
    return diagnostic(problem, span, message, { notes });
  });
}

/** For each node that may vary, the next one on a shortest way to the reason. */
function traceCauses(roots: readonly Node[]): Map<Node, Node | undefined> {
  const users = new Map<Node, Node[]>(roots.map((root) => [root, []]));
  for (const node of users.keys()) for (const input of node.inputs) addTo(users, input, node);
  const causes = new Map<Node, Node | undefined>();
  for (const node of users.keys()) if (node.varies) causes.set(node, undefined);
  for (const node of causes.keys()) for (const user of users.get(node)!) if (!causes.has(user)) causes.set(user, node);
  return causes;
}

const source = (message: string, span: Span): Node => ({ inputs: [], varies: true, note: { message, span } });

class Graph {
  readonly demands: Demand[] = [];
  private readonly accesses: ReturnType<typeof accessesOf>;
  private readonly constants = new Map<Variable, Node>();
  private values: Values = new Map();
  private exits: LoopExits = { breaks: [], continues: [] };

  constructor(kernel: Kernel) {
    this.accesses = accessesOf(kernel.body);
  }

  /** Gives the control at the block's end. */
  block(block: Block, control: Node): Node {
    for (const statement of block) {
      control = this.statement(statement, control);
      if (!fallsThrough([statement])) break;
    }
    return control;
  }

  private statement(statement: Statement, control: Node): Node {
    if (statement.kind === 'if') return this.branch(statement, control);
    if (statement.kind === 'loop') return this.loop(statement, control);
    const { span } = statement;
    const operands = expressionsOf(statement).map((expr) => this.value(expr, span));
    const holding = ({ name }: Variable, ...more: Node[]): Node => ({
      inputs: [...operands, ...more, control],
      note: { message: `\`${name}\` may differ between threads from here on`, span },
    });
    const demand = (node: Node, problem: Problem, message: string): void => {
      this.demands.push({ node, problem, message, span });
    };

    switch (statement.kind) {
      case 'let':
        this.constants.set(statement.variable, holding(statement.variable));
        break;
      case 'var':
        this.values.set(statement.variable, holding(statement.variable));
        break;
      case 'store': {
        const { root, path } = statement.place;
        const before = this.values.get(root);
        if (before) this.values.set(root, path.length > 0 ? holding(root, before) : holding(root));
        break;
      }
      case 'break':
      case 'continue':
        this.exits[`${statement.kind}s`].push(new Map(this.values));
        break;
      case 'barrier':
        demand(control, PROBLEMS.divergentBarrier, 'Some threads of the workgroup may not reach this barrier');
        break;
      case 'uniformLoad':
        demand(control, PROBLEMS.divergentBarrier, 'Some threads of the workgroup may not reach this uniform load');
        demand(
          { inputs: operands },
          PROBLEMS.divergentArgument,
          'The index of this uniform load may differ between threads',
        );
        this.constants.set(statement.result, control);
        break;
      case 'subgroup':
        demand(control, PROBLEMS.divergentSubgroupOperation, `Some threads may not reach this ${statement.name}`);
        if (STEERED_SHUFFLES.includes(statement.name)) {
          const message = `The second argument of ${statement.name} may differ between threads`;
          demand(operands[1], PROBLEMS.divergentArgument, message);
        }
        this.constants.set(statement.result, source(`${statement.name} differs between subgroups`, span));
        break;
      case 'atomic':
        if (statement.result)
          this.constants.set(statement.result, source('Each thread may find another value in an atomic', span));
        break;
    }
    return control;
  }

  private value(expr: Expr, span: Span): Node {
    const inputs = operandsOf(expr).map((operand) => this.value(operand, span));
    if (expr.kind === 'input' && VARYING_INPUTS.includes(expr.name)) {
      return source(`\`${expr.name}\` differs between threads`, span);
    }
    if (expr.kind === 'load' || expr.kind === 'imageLoad') {
      const [root, at] = expr.kind === 'load' ? [expr.place.root, expr.place.span] : [expr.image, expr.span];
      const isWritten = (root.space === 'buffer' || root.space === 'image') && this.accesses.get(root) !== 'read';
      if (isWritten || root.space === 'shared') {
        return source(`\`${root.name}\` is memory that threads write, so each may read another value`, at);
      }
      const held = this.values.get(root) ?? this.constants.get(root);
      if (held) inputs.push(held);
    }
    return inputs.length === 1 ? inputs[0] : { inputs };
  }

  private decision(condition: Expr, control: Node, message: string, span: Span): Node {
    return { inputs: [{ inputs: [this.value(condition, span)], note: { message, span } }, control] };
  }

  private branch(statement: StatementOf<'if'>, control: Node): Node {
    const leaves = jumpsOutOf([statement]).length > 0;
    const message = leaves
      ? 'Some threads may leave here while others go on'
      : 'Threads may take different sides of this branch';
    const inside = this.decision(statement.condition, control, message, statement.span);
    const before = this.values;
    const sides = [statement.then, statement.otherwise].map((side) => {
      this.values = new Map(before);
      return { end: this.block(side, inside), values: fallsThrough(side) ? [this.values] : [] };
    });
    this.values = merge(
      before,
      sides.flatMap(({ values }) => values),
    );
    return leaves ? { inputs: sides.map(({ end }) => end) } : control;
  }

  private loop(loop: StatementOf<'loop'>, control: Node): Node {
    const { span, condition, breakIf } = loop;
    const [before, outerExits] = [this.values, this.exits];
    const exits: LoopExits = { breaks: [], continues: [] };
    const carried: Values = new Map();
    walkStatements([loop], (statement) => {
      const initial = statement.kind === 'store' && before.get(statement.place.root);
      if (initial) carried.set(statement.place.root, { inputs: [initial] });
    });
    [this.values, this.exits] = [new Map([...before, ...carried]), exits];

    const test = (expr: Expr | undefined, at: Node): Node => {
      if (!expr) return at;
      exits.breaks.push(new Map(this.values));
      return this.decision(expr, at, 'Threads may leave this loop after different numbers of iterations', span);
    };
    const top: Node = { inputs: [control] };
    const bodyEnd = this.block(loop.body, test(condition, top));
    this.values = merge(before, fallsThrough(loop.body) ? [...exits.continues, this.values] : exits.continues);
    top.inputs.push(test(breakIf, this.block(loop.continuing, bodyEnd)));
    for (const [variable, node] of carried) node.inputs.push(this.values.get(variable)!);

    [this.values, this.exits] = [merge(before, exits.breaks), outerExits];
    return jumpsOutOf([loop]).length > 0 ? top : control;
  }
}

/** The values of the variables of `scope` where those ways meet. */
function merge(scope: Values, ways: readonly Values[]): Values {
  const merged: Values = new Map();
  for (const variable of scope.keys()) {
    const inputs = [...new Set(ways.map((way) => way.get(variable)!))];
    merged.set(variable, inputs.length === 1 ? inputs[0] : { inputs });
  }
  return merged;
}
