import type { AnyBuffer } from 'typekernel';
import { BACKGROUND, DOT_VERTICES, uniformsOf, type Layer, type Painter } from './layer.js';

const VERTEX_SHADER = /* glsl */ `#version 300 es
uniform mat4 projection, palette;
uniform vec4 look; // A pixel's size, the radius and the shape.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 tint;
layout(location = 2) in uint instances;
out vec3 color;
out vec2 corner;

void main() {
  vec4 centre = projection * vec4(position, 1);
  float pixels = look.z / centre.w;
  float size = look.w == 1.0 ? max(pixels, 1.0) : 1.0;
  corner = look.w == 1.0 ? vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0 : vec2(0);
  color = max((palette * vec4(tint, 1)).rgb, 0.0) * (look.w == 2.0 ? 1.0 : pow(pixels / size, 2.0));
  gl_Position = centre + vec4(corner * size * look.xy * centre.w, 0, 0);
  gl_PointSize = 1.0;
  // WebGL2 has no indirect draw, so all instances are drawn, and those past the count are put out of sight.
  if (uint(gl_InstanceID) >= instances) gl_Position = vec4(2, 2, 2, 1);
}`;

const FRAGMENT_SHADER = /* glsl */ `#version 300 es
precision highp float;
in vec3 color;
in vec2 corner;
out vec4 pixel;

void main() {
  float glow = max(1.0 - dot(corner, corner), 0.0);
  pixel = vec4(color * glow * glow, 1);
}`;

function linkProgram(gl: WebGL2RenderingContext): WebGLProgram {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ] as const) {
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  return program;
}

function prepareLayer(gl: WebGL2RenderingContext, layer: Layer): () => void {
  const { shape, positions, tints, tintOffset = 0, drawArguments } = layer;
  const vertexArray = gl.createVertexArray();
  const enable = (location: number, { raw }: AnyBuffer, divisor: number): void => {
    gl.bindBuffer(gl.ARRAY_BUFFER, raw);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribDivisor(location, divisor);
  };
  gl.bindVertexArray(vertexArray);
  [positions, tints].forEach((buffer, location) => {
    enable(location, buffer, shape === 'dots' ? 1 : 0);
    gl.vertexAttribPointer(location, 3, gl.FLOAT, false, buffer.type.stride, buffer.byteOffset + location * tintOffset);
  });
  if (drawArguments) {
    // With this divisor, every instance reads the same word.
    enable(2, drawArguments, positions.length);
    gl.vertexAttribIPointer(2, 1, gl.UNSIGNED_INT, 0, drawArguments.byteOffset + 4);
  }
  if (typeof shape !== 'string') {
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, shape, gl.STATIC_DRAW);
  }
  gl.bindBuffer(gl.ARRAY_BUFFER, null);
  gl.bindVertexArray(null);

  return () => {
    const solid = typeof shape !== 'string';
    gl.depthMask(solid);
    gl.blendFunc(solid ? gl.ONE : gl.ONE_MINUS_DST_COLOR, solid ? gl.ZERO : gl.ONE);
    gl.bindVertexArray(vertexArray);
    gl.vertexAttribI4ui(2, positions.length, 0, 0, 0);
    if (solid) gl.drawElements(gl.TRIANGLES, shape.length, gl.UNSIGNED_INT, 0);
    else if (shape === 'dots') gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, DOT_VERTICES, positions.length);
    else gl.drawArrays(gl.POINTS, 0, positions.length);
    gl.bindVertexArray(null);
  };
}

export function webgl2Painter(gl: WebGL2RenderingContext, layers: readonly Layer[]): Painter {
  const program = linkProgram(gl);
  const [projection, palette, look] = ['projection', 'palette', 'look'].map((name) =>
    gl.getUniformLocation(program, name),
  );
  const draws = layers.map((layer) => prepareLayer(gl, layer));
  // typekernel leaves a shared context as it found it, so this holds from frame to frame.
  gl.useProgram(program);
  gl.enable(gl.BLEND);
  gl.enable(gl.DEPTH_TEST);
  gl.clearColor(...BACKGROUND, 1);

  return (camera) => {
    gl.viewport(0, 0, camera.width, camera.height);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    layers.forEach((layer, index) => {
      const uniforms = uniformsOf(layer, camera);
      gl.uniformMatrix4fv(projection, false, uniforms, 0, 16);
      gl.uniformMatrix4fv(palette, false, uniforms, 16, 16);
      gl.uniform4fv(look, uniforms, 32, 4);
      draws[index]();
    });
  };
}
