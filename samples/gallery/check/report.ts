import type { Device } from 'typekernel';
import type { Verdict } from '../../../test/conformance/verdict.js';

/** What has come of the suite on one backend, so far. */
export interface Section {
  readonly backend: string;
  readonly facts: string[];
  readonly verdicts: Map<string, Verdict>;
  /** The case or topic that is under way. If the browser hangs, this is what did it. */
  current?: string;
}

const MOST_CHARACTERS = 600;

export function factsOf({ backend, raw }: Device): string[] {
  if (backend === 'webgpu') {
    const { adapterInfo: info, features } = raw as GPUDevice;
    const name = [info?.vendor, info?.architecture, info?.device, info?.description].filter(Boolean).join(' ');
    return [
      `GPU: ${name || 'not named'}${info?.isFallbackAdapter ? ' (software)' : ''}`,
      `Features: ${[...features].sort().join(', ')}`,
      `WGSL: ${[...(navigator.gpu.wgslLanguageFeatures ?? [])].sort().join(', ')}`,
    ];
  }
  const gl = raw as WebGL2RenderingContext;
  const renderer = gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER;
  return [
    `GPU: ${gl.getParameter(renderer)}`,
    `Extensions: ${gl
      .getSupportedExtensions()
      ?.filter((name) => /float|draw_buffers|clip_control/.test(name))
      .join(', ')}`,
    `Largest texture: ${gl.getParameter(gl.MAX_TEXTURE_SIZE)}`,
  ];
}

export const having = ({ verdicts }: Section, status: Verdict['status']): [string, Verdict][] =>
  [...verdicts].filter(([, verdict]) => verdict.status === status);

function sectionText(section: Section): string {
  const counts = (['passed', 'refused', 'failed'] as const).map(
    (status) => `${having(section, status).length} ${status}`,
  );
  const listed = [...having(section, 'failed'), ...having(section, 'refused')].map(
    ([id, { status, reason }]) => `${status.toUpperCase()} ${id}: ${reason!.slice(0, MOST_CHARACTERS)}`,
  );
  const unfinished = section.current ? [`Not finished: at ${section.current}`] : [];
  return [`${section.backend}: ${counts.join(', ')}`, ...section.facts, ...unfinished, ...listed].join('\n');
}

export const reportText = (heading: string[], sections: Section[]): string =>
  [heading.join('\n'), ...sections.map(sectionText)].join('\n\n');
