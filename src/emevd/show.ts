// A script as a listing for people.
import { InputError } from '../core/errors.ts';
import { hasEnding, type OutputContext, type Source } from '../core/format.ts';
import { printable } from '../core/output.ts';
import { COMMON_SCRIPTS, type EmevdSettings } from './format.ts';
import { formatInstruction, formatParameter, isListedRaw } from './listing.ts';
import { noteSchema } from './notices.ts';
import { EventIndex, type Parameter } from './parameters.ts';
import { readScript } from './read.ts';
import { loadSchema, type Schema } from './schema.ts';
import type { Script, ScriptEvent } from './script.ts';

type ShowContext = Omit<OutputContext<EmevdSettings>, 'fail'>;

const REST = ['', ', restarts on rest', ', ends on rest'];

/** What starts the line of each index. */
const margins: string[] = [];

export async function show({ file, bytes }: Source, context: ShowContext): Promise<void> {
  const script = await readScript(bytes, context.settings.game);
  const { games, container, links } = script;
  const schema = await loadSchema(games, context.settings.emedf);
  const events = new EventIndex(script, schema, await linkedEvents(file, links, schema, context));

  const packing = container.codec === 'none' ? '' : `, ${container.codec}`;
  context.write(`${printable(file)}: ${games.join(' or ')}${packing}\n`);
  for (const link of links) context.write(`links ${printable(link)}\n`);
  for (const event of script.events) context.write(formatEvent(event, schema, events));
  context.write('\n');
  noteSchema(script, schema, () => countRaw(script, schema), context);
}

function countRaw({ events }: Script, schema: Schema): number {
  const instructions = events.flatMap((event) => event.instructions);
  return instructions.filter((instruction) => isListedRaw(instruction, schema)).length;
}

function formatEvent(event: ScriptEvent, schema: Schema, events: EventIndex): string {
  const parameters = Array.from(events.parametersOf(event).values(), describeParameter);
  const list = parameters.length > 0 ? `(${printable(parameters.join(', '))})` : '';
  let text = `\nevent ${event.id}${list}${REST[event.rest] ?? `, rest ${event.rest}`}`;
  event.instructions.forEach((instruction, index) => {
    margins[index] ??= `\n${String(index).padStart(5)}  `;
    text += margins[index] + formatInstruction(instruction, schema, events);
  });
  return `${text}\n`;
}

function describeParameter(parameter: Parameter): string {
  const meaning = parameter.name ?? parameter.type;
  return meaning ? `${formatParameter(parameter)}: ${meaning}` : formatParameter(parameter);
}

interface Folder {
  readonly path: string;
  readonly schema: Schema;
  /** By file name. Undefined where there is no such script. */
  readonly scripts: Map<string, EventIndex | undefined>;
}

/** Inputs come folder by folder, so only the last folder's linked scripts are kept. */
const lastFolders = new WeakMap<EmevdSettings, Folder>();

/** The linked scripts beside this one. They are typed by its schema, since few tell their game. */
async function linkedEvents(
  file: string,
  links: readonly string[],
  schema: Schema,
  { settings, readBeside }: ShowContext,
): Promise<EventIndex[]> {
  const path = file.slice(0, file.lastIndexOf('/') + 1);
  let folder = lastFolders.get(settings);
  if (folder?.path !== path || folder.schema !== schema) {
    folder = { path, schema, scripts: new Map() };
    lastFolders.set(settings, folder);
  }
  const found: EventIndex[] = [];
  for (const name of COMMON_SCRIPTS) {
    if (!links.some((link) => hasEnding(link, [name]))) continue;
    if (!folder.scripts.has(name)) {
      const bytes = readBeside(`${name}.dcx`) ?? readBeside(name);
      folder.scripts.set(name, bytes && (await indexLinked(bytes, schema)));
    }
    const events = folder.scripts.get(name);
    if (events) found.push(events);
  }
  return found;
}

async function indexLinked(bytes: Uint8Array, schema: Schema): Promise<EventIndex | undefined> {
  try {
    const script = await readScript(bytes);
    const events = new EventIndex(script, schema);
    // In a fixed order: where events start each other, the first asked for learns the most.
    for (const event of script.events) events.parametersOf(event);
    return events;
  } catch (error) {
    // Its damage is reported when it is an input itself. Here the parameters just stay plain.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
