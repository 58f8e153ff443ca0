import { dot, globalId, kernel, length, u32, type f32, type FixedArray, type vec3f, type vec4f } from 'typekernel';

/** A sphere is its centre and radius. A plane is its inward unit normal and offset. */
function isVisible(sphere: vec4f, planes: readonly vec4f[]): boolean {
  for (const plane of planes) {
    if (dot(plane.xyz, sphere.xyz) + plane.w < -sphere.w) return false;
  }
  return true;
}

export const flagVisible = kernel((spheres: readonly vec4f[], planes: FixedArray<vec4f, 6>, flags: u32[]) => {
  flags[globalId.x] = u32(isVisible(spheres[globalId.x], planes));
});

/** `ends` is the inclusive scan of the flags. */
export const packVisible = kernel((flags: readonly u32[], ends: readonly u32[], visibleIds: u32[]) => {
  const id = globalId.x;
  if (flags[id] !== 0) visibleIds[ends[id] - 1] = id;
});

/** What `drawIndirect` reads: vertices, instances, first vertex and first instance. */
export const writeDrawArguments = kernel((visibleCount: readonly u32[], vertices: u32, draw: u32[]) => {
  draw[globalId.x] = [vertices, visibleCount[0], 0, 0][globalId.x];
});

/** How large each visible instance looks, from which a renderer would pick its level of detail. */
export const measureVisible = kernel(
  (visibleIds: readonly u32[], spheres: readonly vec4f[], eye: vec3f, sizes: f32[]) => {
    const sphere = spheres[visibleIds[globalId.x]];
    sizes[globalId.x] = sphere.w / length(sphere.xyz.sub(eye));
  },
);
