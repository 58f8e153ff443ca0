// `arguments`, which compilers to old JavaScript write for default parameters.
import { ts } from 'ts-morph';
import { identifiersIn } from '../names/mutations.js';

/** The key of its binding. */
export const ARGUMENTS = { name: 'arguments' } as ts.Symbol;

const hasItsOwn = (node: ts.Node): boolean => ts.isFunctionLike(node) && !ts.isArrowFunction(node);

export const usesArguments = (callee: ts.Node): boolean =>
  identifiersIn(callee.getSourceFile(), 'arguments').some((use) => ts.findAncestor(use, hasItsOwn) === callee);
