// The IR: an immutable typed tree. Expressions are pure and total; every effect is a statement.
// Only a kernel's body touches memory. A helper that does is inlined by the front end, so a `Func` is pure too.
import type { SourceParameter } from '../../runtime/core/format.js';
import type { Marks } from './marks.js';
import type { Sampling } from '../../runtime/samplers/format.js';
import type { Span } from './span.js';
import type { Type } from './types.js';
import type { Formula } from '../../runtime/constants/format.js';

export type Space =
  | 'value' // immutable: a `let` statement, a function parameter, a statement's result
  | 'local' // mutable, one for each thread: a `var` statement
  | 'constant' // a table in `Kernel.constants`
  | 'uniform'
  | 'buffer'
  | 'image'
  | 'shared' // zeroed when the workgroup starts
  | 'static'; // only in code for the CPU: lasts as long as the program. Nothing declares it, and functions may use it

/** Known by identity. The name is the user's and is not unique: printers make it so. Declared exactly once. */
export interface Variable {
  readonly name: string;
  readonly type: Type;
  readonly space: Space;
  /** Makes an image parameter a second binding of another. */
  readonly aliasOf?: Variable;
  /** Makes an image parameter one of the GPU's samplers, over another parameter. */
  readonly sampler?: Sampling & { readonly texture: Variable };
  /** A `Columns<T>` parameter. No target sees one: it becomes a buffer for each field, whose `columnOf` it is. */
  readonly inColumns?: boolean;
  readonly columnOf?: Variable;
  /** A buffer of small numbers as words. Its indices count from the start of its binding. */
  readonly isOneRun?: boolean;
  /** Of a buffer that is a long constant table: its words. */
  readonly contents?: readonly number[];
  /** Of such a table, if an f32 in it was rounded: its words where each f32 of an element has become an f64. */
  readonly asDoubles?: (element: Type) => readonly number[];
  /** Of a uniform that is a `Const`: its own name. Of one that follows from such: how. */
  readonly formula?: Formula;
  readonly span: Span;
  /** Only in code for the CPU: it is a flat array over a parameter's bytes, or for a uniform over those of them all. */
  readonly view?: { readonly of: Variable };
  /** Of a parameter: the ways, by fields, to the floats in it that are declared as a plain `number`. */
  readonly plainNumbers?: readonly (readonly number[])[];
}

export type Step =
  | { readonly kind: 'field'; readonly field: number }
  | {
      /** Into an array or matrix, or, in a load only, a vector. */
      readonly kind: 'index';
      /** An i32 or u32. */
      readonly index: Expr;
      /** Needs no check: proven, guarded, or the kernel opted out. Otherwise, out of range, a read gives zero and a write is dropped. */
      readonly inRange: boolean;
      /** Proven not to be negative, so a check need only test the end. */
      readonly natural?: boolean;
    };

export interface Place {
  readonly root: Variable;
  readonly path: readonly Step[];
  readonly type: Type;
  readonly span: Span;
  /** The source says what stands in for it out of range, so a checked device does not report that. */
  readonly hasFallback?: boolean;
}

/** `localIndex`, `subgroupSize` and `subgroupInvocationId` are i32; the others are vec3i. */
export type InputName =
  | 'globalId'
  | 'localId'
  | 'localIndex'
  | 'workgroupId'
  | 'workgroupSize'
  | 'numWorkgroups'
  | 'threadCount'
  | 'subgroupSize'
  // Only in the checked CPU's code: how many threads a subgroup really has.
  | 'subgroupThreads'
  | 'subgroupInvocationId';

/** `-` takes floats and i32, and wraps; `!` takes booleans; `~` takes integers. Vectors too. */
export type UnaryOperator = '-' | '!' | '~';
export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';
/**
 * Both operands have one scalar or vector type, and vectors work by component (comparisons too), except:
 * - `*` also takes matrix × matrix, matrix × vector, vector × matrix and matrix × scalar; `+` and `-` take two matrices.
 * - A shift's count is u32, of the left operand's shape, and below 32. `>>` keeps the sign of an i32 only.
 * - `&&` and `||` take scalar booleans and are lazy; `&` and `|` also take boolean vectors.
 * Integer `+ - *` wrap. Integer `/` and `%` are the raw instructions, defined only for left >= 0 and right > 0: the
 * total ones are builtins, as is the float remainder. On bigints, and so on a shift's count too, all are JavaScript's,
 * and a zero divisor gives zero.
 */
export type BinaryOperator = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '>>' | '&&' | '||' | Comparison;

export type Expr = { readonly type: Type } & Marks &
  /** A scalar, already wrapped or rounded to its type (f16 is rounded to f32 only). Floats may be infinite or NaN. */
  (
    | {
        readonly kind: 'literal';
        /** A bigint is not wrapped. */
        readonly value: number | boolean | bigint;
        /** Of an f32: the double that it was rounded from, if that differs. */
        readonly digits?: number;
      }
    | { readonly kind: 'zero' }
    /** Reads any variable. The type holds no atomic, and is not a buffer's whole array. */
    | { readonly kind: 'load'; readonly place: Place }
    /** A buffer's number of elements, or a texture's of mip levels, as i32. With `isStart`, which no optimiser sees, those before it in its binding. */
    | { readonly kind: 'length'; readonly buffer: Variable; readonly isStart?: boolean }
    | { readonly kind: 'input'; readonly name: InputName }
    /** A vector from one scalar, or from scalars and vectors of its scalar type; a matrix from columns; an array; a struct. */
    | { readonly kind: 'construct'; readonly parts: readonly Expr[] }
    /** A struct's field, an array's element or a matrix's column, always in range. */
    | { readonly kind: 'member'; readonly of: Expr; readonly index: number }
    /** One component gives a scalar. */
    | { readonly kind: 'swizzle'; readonly of: Expr; readonly components: readonly number[] }
    | { readonly kind: 'unary'; readonly operator: UnaryOperator; readonly operand: Expr }
    | { readonly kind: 'binary'; readonly operator: BinaryOperator; readonly left: Expr; readonly right: Expr }
    /** Of scalars or vectors, by a boolean or a boolean vector. A target may evaluate both sides. */
    | { readonly kind: 'select'; readonly condition: Expr; readonly ifTrue: Expr; readonly ifFalse: Expr }
    /**
     * Changes the scalar type of a scalar or vector. Between i32 and u32 it keeps the bits. A boolean gives 0 or 1.
     * Float to integer truncates and is defined only in range: the total ones are builtins. Never to a boolean.
     * In the front end's IR, an f16 keeps an f32's digits unless the conversion `rounds`: see passes/lower/halves.ts.
     */
    | { readonly kind: 'convert'; readonly operand: Expr; readonly rounds?: boolean }
    /** A key of the table in `builtins/`. */
    | { readonly kind: 'builtin'; readonly name: string; readonly args: readonly Expr[] }
    | { readonly kind: 'call'; readonly callee: Func; readonly args: readonly Expr[] }
    /** At a vec2i or vec3i. Out of range, all four components are zero. One coordinate more is a mip level, which the source has checked. */
    | {
        readonly kind: 'imageLoad';
        /** With this, `at` is in floats from 0 to 1, and the GPU filters. See passes/lower/fast-math.ts. */
        readonly sampling?: Sampling;
        readonly image: Variable;
        readonly at: Expr;
        readonly inRange: boolean;
        readonly span: Span;
      }
    | { readonly kind: 'imageSize'; readonly image: Variable }
  );
export type ExprOf<K extends Expr['kind']> = Extract<Expr, { kind: K }>;

/** `compareExchange(expected, value)` never fails spuriously. An f32 has load, store, exchange, add, sub, min and max. */
export type AtomicOperation =
  'load' | 'store' | 'add' | 'sub' | 'min' | 'max' | 'and' | 'or' | 'xor' | 'exchange' | 'compareExchange';

/** Known by identity. The name is for readers. */
export interface Label {
  readonly name: string;
}

export type Block = readonly Statement[];

/** Known by identity, so one object stands at only one place in a body. */
export type Statement = { readonly span: Span } & (
  | { readonly kind: 'let'; readonly variable: Variable; readonly value: Expr }
  /** `isUnset`: the next statements store that value part by part, so a printer may leave it out. */
  | { readonly kind: 'var'; readonly variable: Variable; readonly value: Expr; readonly isUnset?: boolean }
  | { readonly kind: 'store'; readonly place: Place; readonly value: Expr }
  | { readonly kind: 'if'; readonly condition: Expr; readonly then: Block; readonly otherwise: Block }
  /**
   * Each iteration: leave unless `condition`; run `body`; run `continuing` (where `continue` lands); leave if `breakIf`.
   * `continuing` and `breakIf` see nothing that `body` declares, and no jump leaves `continuing`.
   */
  | {
      readonly kind: 'loop';
      readonly label: Label;
      readonly condition?: Expr;
      readonly body: Block;
      readonly continuing: Block;
      readonly breakIf?: Expr;
      /** Made by `countedLoop`: `continuing` adds to the `var` in front, which never wraps and is not used after. */
      readonly isCounted?: boolean;
      /** Only for the ranges of bigints: the source's body runs no more often than this. */
      readonly mostIterations?: number;
      /** For the cost model alone: the iterations that it has with typical values of `Const`s. Infinity is many. */
      readonly typicalCount?: number;
      /** With those values it would be written out, so the runtime does that once it has the real ones. */
      readonly unrollsLater?: boolean;
      /** No value that its counter takes would be an error in a constant expression. */
      readonly hasHarmlessCounter?: boolean;
    }
  /** A scope that `break` can leave: a switch, a labelled statement or an inlined helper. */
  | { readonly kind: 'block'; readonly label: Label; readonly body: Block }
  /** Jumps may cross any number of loops and blocks. */
  | { readonly kind: 'break'; readonly label: Label }
  | { readonly kind: 'continue'; readonly label: Label }
  /** `thrown` makes it a `throw`, and describes what is thrown. No target sees one. */
  | { readonly kind: 'return'; readonly value?: Expr; readonly thrown?: string }
  /** Waits for the workgroup, and orders its accesses to that memory. */
  | { readonly kind: 'barrier'; readonly memory: 'shared' | 'buffer' | 'image' }
  /** A shared barrier, a load of shared memory whose result is uniform, and another barrier. */
  | { readonly kind: 'uniformLoad'; readonly result: Variable; readonly place: Place }
  /** `result` is the value before, or zero when out of range. It is absent where nothing uses it. */
  | {
      readonly kind: 'atomic';
      readonly operation: AtomicOperation;
      readonly place: Place;
      readonly args: readonly Expr[];
      readonly result?: Variable;
      /** A load or store that is atomic only because other accesses to its array are, which GLSL does not ask. */
      readonly mayBePlain?: boolean;
      /** Only for WebGL2: it stores just so many bytes. The argument's high half says how many bits up the word they go. */
      readonly bytes?: number;
      /** Only for WebGL2: once the phase has ended, the thread's element of this holds the value before. */
      readonly answers?: Variable;
    }
  /** A builtin whose record has the effect `subgroup`. */
  | { readonly kind: 'subgroup'; readonly name: string; readonly args: readonly Expr[]; readonly result: Variable }
  | {
      readonly kind: 'imageStore';
      readonly image: Variable;
      readonly at: Expr;
      readonly texel: Expr;
      readonly inRange: boolean;
    }
  /** Only in code for the CPU: a call of the program that runs it. passes/lower/cpu/host.ts has the names. */
  | {
      readonly kind: 'host';
      readonly name: string;
      readonly args: readonly Expr[];
      readonly array?: Variable;
      readonly result?: Variable;
    }
  /** One line: the parts side by side, with no separator. A failed `console.assert` has the level `assert`. */
  | {
      readonly kind: 'log';
      readonly level: 'log' | 'assert';
      readonly parts: readonly (string | Expr)[];
      /** Only for WebGL2: its index in `KernelInterface.logSites`. */
      readonly site?: number;
    }
);
export type StatementOf<K extends Statement['kind']> = Extract<Statement, { kind: K }>;
export type Jump = StatementOf<'break' | 'continue' | 'return'>;

/** A pure function of its parameters and the kernel's constants. Every path returns a value. */
export interface Func {
  readonly name: string;
  /** In a function that a pass made: the builtin or other operation that it stands for. */
  readonly operation?: string;
  readonly span: Span;
  readonly parameters: readonly Variable[];
  readonly returns: Type;
  readonly body: Block;
}

export interface Constant {
  readonly variable: Variable;
  /** Reads no variable and calls no `Func`. */
  readonly value: Expr;
}

/** A workgroup's threads along an axis. An expression is an i32 that is made of `Const`s. */
export type Side = number | Expr;
export type Sides = readonly [Side, Side, Side];

/** The host runs the kernel only if the size is from `least`, or else 1, to `most`. */
export interface SizeLimit {
  readonly what: string;
  readonly formula: Formula;
  readonly least?: number;
  readonly most: number;
  /** The parameter that holds it, if one does. */
  readonly variable?: Variable;
  readonly span: Span;
}

/** The functions of runtime/lang/wide/. */
export interface WideLibrary {
  readonly call: (name: string, ...args: Expr[]) => Expr;
  /** Those of its tables that a body reaches. */
  readonly tablesIn: (body: Block) => Constant[];
}

export interface Kernel {
  readonly name: string;
  readonly span: Span;
  /** In the spaces `buffer`, `image` and `uniform`. */
  readonly parameters: readonly Variable[];
  /** The source's parameters, if one of them is an object whose members are `parameters` of their own. */
  readonly signature?: readonly SourceParameter[];
  readonly shared: readonly Variable[];
  readonly constants: readonly Constant[];
  /** Runs once for each thread of the launch. The functions that it calls are found with `calledFunctions`. */
  readonly body: Block;
  /** Known to call no function, which spares each later pass the search. */
  readonly callsNothing?: boolean;
  /** Always there when the kernel can observe its workgroup. Otherwise, if absent, each target chooses. */
  readonly workgroupSize?: Sides;
  readonly sizeLimits?: readonly SizeLimit[];
  /** For the cost model alone: a value for each integer `Const`. */
  readonly typicalValues?: ReadonlyMap<string, number>;
  /** It uses shared memory, barriers, subgroups or an input other than `globalId` and `threadCount`. */
  readonly wholeWorkgroups: boolean;
  readonly fastMath?: boolean;
  /** Only if it has a 64-bit number. */
  readonly wide?: WideLibrary;
  /** The images whose number of levels, and those whose size, the uniform block holds. */
  readonly imageUniforms?: Record<'levels' | 'sizes', ReadonlySet<Variable>>;
  /** The names of targets whose refusal is a build error. */
  readonly requiredTargets: readonly string[];
}
