import type { Problem } from '../diagnostics/diagnostic.js';

export const PROBLEMS = {
  /** A file that a kernel file imports, or that file itself, has a syntax error, such as a name declared twice. */
  syntax: { code: 'TK1001', fix: 'Correct the syntax.' },
  /** Syntax that has no meaning in a kernel, such as a decorator or `for…in`. */
  unsupported: { code: 'TK1002', fix: 'Use numbers, vectors, structs, arrays and functions.' },
  /** A function calls itself, directly or through others. */
  recursion: { code: 'TK1003', fix: 'Write a loop, with a stack made by array<T>(n) if it needs one.' },
  /** A string is made or taken apart at run time. String literals can be stored, passed and compared. */
  string: {
    code: 'TK1004',
    fix: 'Use a number, or a union of string literals. To print, use a template string in console.log.',
  },
  /** `try`. */
  exception: { code: 'TK1005', fix: 'Test for the case before the call, or catch the error where the host reads.' },
  /** `async`, `await` or a generator. */
  async: { code: 'TK1006', fix: 'Kernels are synchronous. Await on the host, and pass the result as an argument.' },
  /** An array method that kernels lack, or a change to a length that is fixed. */
  arrayMethod: { code: 'TK1007', fix: 'Make a fixed array with array<T>(n), keep your own count, and loop over it.' },
  /** A module's variable or table can change while the program runs. */
  moduleState: {
    code: 'TK1008',
    fix: 'Make it a const that nothing changes, or pass it to the kernel as an argument.',
  },
  /** A name or type is not declared, not exported, not yet initialised, or has no source that the build can reach. */
  unresolved: {
    code: 'TK1009',
    fix: 'Declare it before this use, or import it from a module that has TypeScript source.',
  },
  /** A value that the build needs is known only at run time. */
  notConstant: { code: 'TK1010', fix: 'Use a literal, or a const made from literals.' },
  /** The source is past one of the compiler's limits. */
  limit: { code: 'TK1011', fix: 'Make it smaller, or split it into several kernels.' },

  /** A float is used where an integer is needed. */
  floatAsInteger: { code: 'TK1101', fix: 'Convert it with i32(x) or u32(x), or round it with Math.floor(x).' },
  /** A use reveals the sign of a result that mixes i32 and u32. */
  unknownSign: {
    code: 'TK1102',
    fix: 'Convert one operand first, with i32(x) or u32(x); or read the result as signed with `| 0`, or unsigned with `>>> 0`.',
  },
  /** `>>` on a u32. */
  signedShift: { code: 'TK1103', fix: 'Use >>> instead.' },
  /** A value has the wrong type for its use. */
  typeMismatch: { code: 'TK1104', fix: 'Convert the value, or change the declared type.' },
  /** A type has no layout in memory, or names no image format. */
  unsupportedType: {
    code: 'TK1105',
    fix: 'Use f32, i32, u32, f16, u8, i8, u16, i16, boolean, a vector, a matrix, FixedArray<T, N> or an interface of those.',
  },
  /** A value has no such field, component or method. */
  noSuchMember: { code: 'TK1106', fix: 'Check the spelling, and the declared type.' },
  /** A call has the wrong number or kind of arguments, or an unknown option. */
  badCall: { code: 'TK1107', fix: "Match the function's signature." },
  /** A function returns a value on some paths only, and its type does not allow undefined. */
  missingReturn: { code: 'TK1108', fix: 'Return a value on every path.' },

  /** A write to something that cannot change: a readonly buffer, a uniform, a const, a swizzle. */
  readOnly: { code: 'TK1201', fix: 'Write to a copy(value) instead.' },
  /** A write through a reference whose place may have been overwritten, or that may name one of several places. */
  detachedWrite: {
    code: 'TK1202',
    fix: 'Take a copy(value) and store it back, or write through the index: items[i].field = x.',
  },
  /** A read through a reference that may or may not see an earlier write. */
  staleRead: {
    code: 'TK1203',
    fix: 'Take a copy(value) to keep the old contents, or read through the index: items[i].field.',
  },
  /** A buffer, image, atomic or function is used as a value that could change at run time. */
  notStorable: {
    code: 'TK1204',
    fix: 'Bind it with const or pass it to a helper. To choose one, branch around its use.',
  },

  /** A kernel's parameters, result or options are not valid. */
  badKernel: {
    code: 'TK1301',
    fix: 'Write kernel((a: readonly f32[], out: f32[]) => { … }), with the options first if there are any.',
  },
  /** A kernel that can observe its workgroup does not give its size. */
  missingWorkgroupSize: { code: 'TK1302', fix: 'Give the size: kernel({ workgroupSize: 64 }, (…) => { … }).' },
  /** A `shaderFunction` is not pure, or has a type that another shader cannot hold. */
  badShaderFunction: { code: 'TK1303', fix: 'Pass what it needs as arguments, and return what it finds.' },
} as const satisfies Record<string, Problem>;

/** For code that looks at the same bytes as another type. */
export const VIEW_FIX =
  'A kernel has no ArrayBuffer or DataView. Reinterpret a word with bitcastToF32 or bitcastToU32, and join bytes with | and <<.';
export const isView = (name: string): boolean => name === 'ArrayBuffer' || name === 'DataView';
