import type { Block, Expr, Label, Place, Statement, Variable } from './nodes.js';
import { mapBlocks, mapExpressions, rewriteExpr } from './rewrite.js';
import { declaredBy, walkExpressions, walkStatements } from './walk.js';

/** Makes one copy of some code, with variables and labels of its own, so that it can stand beside the original. */
export class Cloner {
  private readonly labels = new Map<Label, Label>();

  /** `substitute` sees each expression, from the leaves up. `variables` replaces those that the code does not declare. */
  constructor(
    private readonly substitute: (expr: Expr) => Expr = (expr) => expr,
    private readonly variables = new Map<Variable, Variable>(),
  ) {}

  expr(root: Expr): Expr {
    return rewriteExpr(root, (expr) =>
      this.substitute(expr.kind === 'load' ? { ...expr, place: this.place(expr.place) } : expr),
    );
  }

  block(block: Block): Block {
    walkStatements(block, (statement) => {
      const variable = declaredBy(statement);
      if (variable) this.variables.set(variable, { ...variable });
      if (statement.kind === 'loop' || statement.kind === 'block')
        this.labels.set(statement.label, { ...statement.label });
    });
    return block.map((statement) => this.statement(statement));
  }

  private statement(original: Statement): Statement {
    const inner = mapBlocks(original, (block) => block.map((statement) => this.statement(statement)));
    let copy: Statement = { ...mapExpressions(inner, (expr) => this.expr(expr)) };
    if ('variable' in copy) copy = { ...copy, variable: this.variables.get(copy.variable)! };
    if ('result' in copy && copy.result) copy = { ...copy, result: this.variables.get(copy.result)! };
    if ('place' in copy) copy = { ...copy, place: this.place(copy.place) };
    return 'label' in copy ? { ...copy, label: this.labels.get(copy.label) ?? copy.label } : copy;
  }

  private place(place: Place): Place {
    return { ...place, root: this.variables.get(place.root) ?? place.root };
  }
}

/** The number of statements and expressions, which is what a copy costs. */
export function sizeOf(block: Block): number {
  let size = 0;
  walkStatements(block, () => size++);
  walkExpressions(block, () => size++);
  return size;
}
