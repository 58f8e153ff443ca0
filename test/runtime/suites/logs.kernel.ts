import {
  globalId,
  kernel,
  shared,
  workgroupBarrier,
  type Atomic,
  type f32,
  type i32,
  type u32,
  type vec2f,
} from 'typekernel';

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

export const diary = kernel({ workgroupSize: 2 }, (data: i32[], next: Atomic<u32>[]) => {
  const { x } = globalId;
  const tile = shared<i32>(2);
  data[x]++;
  for (let k = 0; k < x; k++) {
    data[x] += x;
    console.log('step', { k, sums: [data[x], -k] });
  }
  tile[x % 2] = data[x];
  workgroupBarrier();
  console.log('next', tile[1 - (x % 2)], (1n << 40n) + BigInt(x));
  for (let k = 0; k < 2; k++) {
    const ticket = next[x].add(1);
    if (x < 3) console.log('ticket', ticket);
  }
});
