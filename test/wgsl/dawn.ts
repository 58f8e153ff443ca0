import { create } from 'webgpu';

// Dawn crashes if this is collected while one of its devices lives.
const nullBackend = create(['backend=null']);
let device: Promise<GPUDevice> | undefined;

/** What Dawn's compiler rejects in a shader. It runs nothing, so it has every feature. */
export async function errorsIn(code: string): Promise<string[]> {
  device ??= nullBackend
    .requestAdapter()
    .then((adapter) => adapter!.requestDevice({ requiredFeatures: ['shader-f16', 'subgroups'] }));
  const gpu = await device;
  gpu.pushErrorScope('validation');
  const { messages } = await gpu.createShaderModule({ code }).getCompilationInfo();
  await gpu.popErrorScope();
  return messages.filter(({ type }) => type === 'error').map(({ lineNum, message }) => `${lineNum}: ${message}`);
}
