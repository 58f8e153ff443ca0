import { globalId, kernel, struct, type Columns, type f32, type u32, type vec3f, type vec4f } from 'typekernel';

/** 64 bytes. */
export interface Spark {
  pos: vec3f;
  life: f32;
  vel: vec3f;
  mass: f32;
  colour: vec4f;
  spin: vec3f;
  id: u32;
}
export const Spark = struct<Spark>();

export const ageColumns = kernel((sparks: Columns<Spark>, dt: f32) => {
  sparks[globalId.x].life -= dt;
});

export const ageStructs = kernel((sparks: Spark[], dt: f32) => {
  sparks[globalId.x].life -= dt;
});

export const ageByHand = kernel((lives: f32[], dt: f32) => {
  lives[globalId.x] -= dt;
});
