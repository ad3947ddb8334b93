// What is present on arriving in a map, as records and as a listing.
import { InputError } from '../../../core/errors.ts';
import { printable } from '../../../core/output.ts';
import { namesOf } from '../../schema.ts';
import { ENTRY_EVENTS, scriptName, type ScriptFile, type Site } from '../linking.ts';
import { listSome } from '../lists.ts';
import { parseMap } from '../numbering.ts';
import type { PresenceKind } from '../semantics.ts';
import { OFF, ON, type State } from './cells.ts';
import type { Part } from './msb.ts';
import { Reasons } from './reasons.ts';
import { MOST_LAPS } from './thread.ts';
import { World, type Lack } from './world.ts';

interface Presence {
  /** The map's script. */
  readonly file: string;
  readonly kind: PresenceKind;
  readonly state: 'enabled' | 'disabled' | 'unknown';
  /** The last instruction to set it; where that is not certain, one that may have. */
  readonly decidedBy: Site;
}

export interface WorldState extends Presence {
  readonly type: 'world.state';
  readonly entity: number;
  /** The deciding instruction's name in the EMEDF. */
  readonly name: string | null;
  /** The flags that the state depended on. */
  readonly flags: readonly number[];
  /** With a layout, the names of the parts that have this ID or are in this group. */
  readonly parts: readonly string[] | null;
}

/** A part can be in several groups. Its own state is that of the last to be set. */
export interface WorldPart extends Presence {
  readonly type: 'world.part';
  readonly name: string;
}

export type WorldRecord = WorldState | WorldPart;

export interface Question {
  readonly flags: readonly number[];
  readonly parts: readonly Part[] | undefined;
  readonly notice: (message: string) => void;
}

const LACKS: Record<Lack, string> = {
  layout: 'these instructions have no known layout, so flags that they may write are missed',
  event: 'these events are started, but neither this script nor those it links define them',
  parameters: 'these events use parameters that their calls do not supply',
};

export function findStates(owner: ScriptFile, { flags, parts, notice }: Question): WorldRecord[] {
  const game = gameOf(owner);
  if (parts && game !== 'sekiro') {
    throw new InputError(`--layout is for Sekiro, and this is ${game}`);
  }
  if (owner.lacksSharedScript) {
    throw new InputError('it needs common_func, which was not found; add the folder that has it');
  }
  const map = parseMap(scriptName(owner.file))!;
  const world = new World({ game, map, flags, parts: parts ?? [] });
  world.arrive(owner);
  reportGaps(world, owner, notice);

  const { file } = owner;
  const presence = (kind: PresenceKind, { value, site }: State) => {
    const state = value === ON ? 'enabled' : value === OFF ? 'disabled' : 'unknown';
    return { kind, state, decidedBy: site! } as const;
  };
  const owners = new Map(world.threads.map(({ start }) => [start.owner.file, start.owner]));
  const reasons = new Reasons(world);
  const entities = [...world.entities.values()].sort((a, b) => a.entity - b.entity);
  const records = entities.map((each): WorldRecord => ({
    type: 'world.state',
    file,
    entity: each.entity,
    ...presence(each.kind, each.cell.state),
    name: nameOf(owners.get(each.cell.state.site!.file)!, each.cell.state.site!),
    flags: reasons.flagsBehind(each),
    parts: parts ? each.parts.map(({ name }) => name) : null,
  }));
  for (const part of parts ?? []) {
    const cell = world.partCells.get(part);
    const { name, kind } = part;
    if (cell) records.push({ type: 'world.part', file, name, ...presence(kind, cell.state) });
  }
  return records;
}

function gameOf({ dialect: { game, games } }: ScriptFile) {
  if (!game) throw new InputError(`it may be for ${games.join(' or ')}; name one with --game`);
  if (game !== 'armored-core-6') return game;
  throw new InputError(
    'world cannot answer for armored-core-6: which events a mission starts, and where its flags count from, is not established',
  );
}

function reportGaps(world: World, owner: ScriptFile, notice: Question['notice']): void {
  if (world.threads.length === 0 && owner.script.events.length > 0) {
    notice(`the game starts none of its events; it would start ${ENTRY_EVENTS.join(', ')}`);
  }
  for (const [lack, items] of world.lacking) notice(`${LACKS[lack]}: ${listSome(items)}`);
  const restless = world.threads.filter(({ laps }) => laps > MOST_LAPS);
  if (restless.length === 0) return;
  const ids = listSome(restless.map(({ start }) => start.event.id));
  notice(
    `these events do not settle within the limit of ${MOST_LAPS} restarts, so what they go on changing is unknown: ${ids}`,
  );
}

function nameOf(owner: ScriptFile, { event, index }: Site): string | null {
  return namesOf(owner.schema, owner.callee(event)!.event.instructions[index]!)?.name ?? null;
}

/** A line for each entity, with its parts counted, and then for each part. */
export function listStates(records: readonly WorldRecord[]): string {
  const lines = records.map((record) => {
    const { file, event, index } = record.decidedBy;
    const place = `${file === record.file ? '' : `${file} `}event ${event} #${index}`;
    const subject = record.type === 'world.state' ? String(record.entity) : record.name;
    const columns = [record.state.padEnd(8), record.kind.padEnd(9), subject.padEnd(12), place];
    if (record.type === 'world.state') {
      if (record.name) columns.push(record.name);
      if (record.flags.length > 0) columns.push(`flags ${record.flags.join(',')}`);
      if (record.parts) columns.push(`${record.parts.length} parts`);
    }
    return `  ${columns.join('  ')}`;
  });
  if (records[0]) lines.unshift(records[0].file);
  return lines.map((line) => `${printable(line)}\n`).join('');
}
