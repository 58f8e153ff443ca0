// The types of code that moves a value to and from bytes.

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the value is whatever the caller passed, and is checked as it is packed
export type Pack = (view: DataView, offset: number, value: any) => void;
export type Unpack = (view: DataView, offset: number) => unknown;

/** For a layout whose host values are not made of its fields. */
export interface Codec {
  readonly name: string;
  readonly pack: Pack;
  readonly unpack: Unpack;
}

/**
 * What the compiler writes for a struct, so that its fields are reached by name in code and not by a key in a loop.
 * Each function takes one for every field. It is part of the stored format.
 */
export interface StructCode {
  packer(...fields: Pack[]): Pack;
  unpacker(...fields: Unpack[]): Unpack;
  /** For each field that is a struct, or an array of them. */
  readonly inner: readonly (StructCode | undefined)[];
}
