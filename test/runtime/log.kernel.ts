import { globalId, kernel, type f32, type i32, type u32, type vec2f } from 'typekernel';

export const chatty = kernel((out: i32[], scale: f32, big: u32, at: vec2f) => {
  const i = globalId.x;
  console.log('größe */ %s', i - 1, scale, big, at, i > 0);
  console.assert(i === 0, 'only', i);
  out[i] = 1;
});

export const flood = kernel((out: i32[]) => {
  if (globalId.x % 3 === 0) console.log(globalId.x, globalId.x, globalId.x);
  else console.log('short');
  out[0] = 1;
});
