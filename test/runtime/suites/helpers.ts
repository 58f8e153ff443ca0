import { afterAll, beforeAll, expect } from 'vitest';
import { TypekernelError, type Device, type DeviceOptions, type ErrorCode } from 'typekernel';

export type Open = (options?: DeviceOptions) => Promise<Device>;

export const range = (length: number, item = (index: number) => index) =>
  Array.from({ length }, (_, index) => item(index));

export const contents = async (source: { read(): Promise<ArrayLike<any>> }) => Array.from(await source.read());

/** Opens one device for the enclosing suite, and hands it over before the first test. */
export function withDevice(open: Open, receive: (device: Device) => void) {
  let device: Device;
  beforeAll(async () => receive((device = await open())));
  afterAll(() => device.dispose());
}

function expectError(error: any, code: ErrorCode, message: RegExp) {
  expect(error).toBeInstanceOf(TypekernelError);
  expect(error.message).toMatch(message);
  expect(error.code).toBe(code);
}

export function expectThrow(work: () => unknown, code: ErrorCode, message: RegExp) {
  let error: unknown;
  try {
    work();
  } catch (caught) {
    error = caught;
  }
  expectError(error, code, message);
}

export async function expectRejection(work: Promise<unknown>, code: ErrorCode, message: RegExp) {
  expectError(
    await work.then(
      () => undefined,
      (error) => error,
    ),
    code,
    message,
  );
}

/** For long arrays, whose full comparison would be slow to print. */
export function expectEach(actual: ArrayLike<number>, length: number, right: (index: number) => number) {
  expect(actual.length).toBe(length);
  for (let index = 0; index < length; index++) {
    if (actual[index] !== right(index)) expect(actual[index], `element ${index}`).toBe(right(index));
  }
}
