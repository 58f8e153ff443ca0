import { identityOf, transientOf, type Node, type StandIns } from './node.js';
import { dependencies } from './schedule.js';

/** Mermaid reads markup and directives in labels, so all but plain characters go as entities. */
const label = (text: string): string =>
  `"${text.replace(/[^\p{L}\p{N} ,.]/gu, (character) => `#${character.codePointAt(0)};`)}"`;

/** A solid arrow carries data, and is named as its reader names it. A dotted one only keeps the order. */
export function toMermaid(nodes: readonly Node[], standIns: StandIns): string {
  const lines = nodes.map(({ kind, name }, index) =>
    kind === 'run' ? `n${index}[${label(name)}]` : `n${index}([${label(name)}])`,
  );
  dependencies(nodes).forEach((after, index) => {
    for (const earlier of after) {
      const written = new Set(nodes[earlier].uses.filter((use) => use.writes).map(identityOf));
      const carried = nodes[index].uses.filter((use) => use.reads && written.has(identityOf(use)));
      const names = carried.map((use) => (transientOf(use, standIns) ? `${use.name}, transient` : use.name));
      lines.push(`n${earlier} ${names.length ? `-->|${label(names.join('. '))}|` : '-.->'} n${index}`);
    }
  });
  return ['flowchart TD', ...lines.map((line) => `  ${line}`), ''].join('\n');
}
