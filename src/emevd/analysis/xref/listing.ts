// Uses for people: as lines of text, and as a Graphviz graph.
import { printable } from '../../../core/output.ts';
import type { Site } from '../linking.ts';
import type { XrefUse } from './records.ts';

const describeSite = ({ file, event, index }: Site) => `${file} event ${event} #${index}`;

function describeSubject(use: XrefUse): string {
  const { flag, lastFlag, entity, callee, map } = use;
  if (flag !== null) return lastFlag === null ? `flag ${flag}` : `flags ${flag}-${lastFlag}`;
  if (entity !== null) return `entity ${entity}`;
  return callee === null ? `map ${map}` : `event ${callee}`;
}

function describeAction({ role, access }: XrefUse): string {
  if (role === 'completion') return 'starts an event whose end sets';
  return access ? `${access}s` : 'names';
}

function describeDetails({ file, scope, word, byte, bit, callee, definedIn }: XrefUse): string {
  const details = [
    scope,
    word !== null && `word ${word} bit ${bit}`,
    byte !== null && `byte ${byte} bit ${bit}`,
    callee !== null && definedIn !== file && (definedIn ? `in ${definedIn}` : 'NOT DEFINED'),
  ].filter(Boolean);
  return details.length > 0 ? ` (${details.join(', ')})` : '';
}

export function listUse(use: XrefUse): string {
  const instruction = [`${use.bank}:${use.id}`, use.name].filter(Boolean).join(' ');
  const what = `${describeAction(use)} ${describeSubject(use)}${describeDetails(use)}`;
  const lines = [
    `${describeSite(use)}: ${what}  [${instruction}]`,
    ...(use.via ?? []).toReversed().map((site) => `    via ${describeSite(site)}`),
  ];
  return `${lines.map(printable).join('\n')}\n`;
}

/** Graphviz reads backslashes and character entities inside quotes. */
const quote = (...lines: string[]) =>
  `"${lines.map((line) => printable(line).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;')).join('\\n')}"`;

const eventNode = (file: string, event: number) => quote(String(event), file);

/**
 * Draws events as boxes, joined by their calls. A flag, entity or map that was asked for is an
 * ellipse, joined to the events that use it.
 */
export class UseGraph {
  readonly #drawn = new Set<string>();
  #opening = 'digraph calls {\n  rankdir=LR;\n  node [shape=box];\n';

  /** The next part of the graph's text. */
  add(uses: readonly XrefUse[]): string {
    let text = this.#opening;
    this.#opening = '';
    for (const statement of uses.flatMap((use) => [...statementsOf(use)])) {
      if (!this.#drawn.has(statement)) text += `  ${statement};\n`;
      this.#drawn.add(statement);
    }
    return text;
  }

  finish(): string {
    return `${this.#opening}}\n`;
  }
}

function* statementsOf(use: XrefUse): Generator<string> {
  const { access, callee, definedIn } = use;
  const chain = [...(use.via ?? []), use].map(({ file, event }) => eventNode(file, event));
  for (let at = 1; at < chain.length; at++) yield `${chain[at - 1]} -> ${chain[at]}`;
  const user = chain.at(-1)!;
  if (callee === null) {
    const subject = quote(describeSubject(use));
    yield `${subject} [shape=ellipse]`;
    const edge = access === 'read' ? `${subject} -> ${user}` : `${user} -> ${subject}`;
    yield `${edge} [style=dotted, label=${quote(access ?? '')}]`;
    return;
  }
  const node = eventNode(definedIn ?? 'not defined', callee);
  if (!definedIn) yield `${node} [style=dashed, color=red]`;
  yield `${user} -> ${node}${access === 'stop' ? ' [arrowhead=tee]' : ''}`;
}
