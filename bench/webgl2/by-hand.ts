// Transform feedback as one would write it: two interleaved buffers that change places, each with its vertex array.
import { COUNT, DT, glslOf, GRAVITY, type Start } from './work.js';

export const byHand: Start = (work, initial) => {
  const gl = document.createElement('canvas').getContext('webgl2')!;
  const vertex = `#version 300 es
    layout(location = 0) in vec4 oldPosition;
    layout(location = 1) in vec4 oldVelocity;
    out vec4 position, velocity;
    ${glslOf(work)}
    void main() {
      vec3 pos = oldPosition.xyz, vel = oldVelocity.xyz;
      float life = oldVelocity.w;
      advance(gl_VertexID, pos, vel, life);
      position = vec4(pos, 0);
      velocity = vec4(vel, life);
    }`;
  const program = gl.createProgram();
  [vertex, '#version 300 es\nvoid main() {}'].forEach((source, index) => {
    const shader = gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER)!;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.transformFeedbackVaryings(program, ['position', 'velocity'], gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.uniform1f(gl.getUniformLocation(program, 'dt'), DT);
  gl.uniform3f(gl.getUniformLocation(program, 'gravity'), 0, GRAVITY, 0);
  const frameLocation = gl.getUniformLocation(program, 'frame');
  gl.enable(gl.RASTERIZER_DISCARD);

  const sides = [0, 1].map(() => {
    const side = { buffer: gl.createBuffer(), vertexArray: gl.createVertexArray() };
    gl.bindVertexArray(side.vertexArray);
    gl.bindBuffer(gl.ARRAY_BUFFER, side.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, initial, gl.DYNAMIC_COPY);
    for (const location of [0, 1]) {
      gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 32, 16 * location);
      gl.enableVertexAttribArray(location);
    }
    gl.bindBuffer(gl.ARRAY_BUFFER, null);
    return side;
  });
  const read = (floats: number): Float32Array => {
    const result = new Float32Array(floats);
    gl.bindBuffer(gl.COPY_READ_BUFFER, sides[0].buffer);
    gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, result);
    gl.bindBuffer(gl.COPY_READ_BUFFER, null);
    return result;
  };
  return {
    step(frame) {
      gl.uniform1i(frameLocation, frame);
      gl.bindVertexArray(sides[0].vertexArray);
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, sides[1].buffer);
      gl.beginTransformFeedback(gl.POINTS);
      gl.drawArrays(gl.POINTS, 0, COUNT);
      gl.endTransformFeedback();
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
      sides.reverse();
    },
    finish: () => void read(8),
    read: () => read(8 * COUNT),
  };
};
