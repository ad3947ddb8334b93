// Uses as records, and as the same in NDJSON. An install has four for each of its instructions, so
// the text is put together from parts that many uses share.
import { namesOf } from '../../schema.ts';
import type { Instruction } from '../../script.ts';
import type { Callee, ScriptFile, Site } from '../linking.ts';
import { explainFlag, formatMap, mapFromBytes, mapFromDecimal, UNEXPLAINED } from '../numbering.ts';
import type { FlagExplanation, MapNumbers } from '../numbering.ts';
import type { Access, Reference, UseRole } from './references.ts';

export interface XrefUse extends Site, FlagExplanation {
  readonly type: 'xref.use';
  readonly bank: number;
  readonly id: number;
  /** The instruction's name in the EMEDF. */
  readonly name: string | null;
  readonly role: UseRole;
  readonly access: Access | null;
  readonly flag: number | null;
  /** The end of a range or run. */
  readonly lastFlag: number | null;
  readonly entity: number | null;
  /** The event that is started or stopped. */
  readonly callee: number | null;
  /** The script that holds `callee`, or null if neither this one nor its links do. */
  readonly definedIn: string | null;
  readonly map: string | null;
  /** The calls that supplied the value, outermost first. */
  readonly via: readonly Site[] | null;
}

export interface Use {
  readonly place: Place;
  /** A flag with the last of its range or run, an entity, an event, or a map's packed numbers. */
  readonly first: number;
  readonly last: number;
  readonly via: Via | undefined;
}

/** One reference of one instruction. */
export class Place {
  readonly owner: ScriptFile;
  readonly event: number;
  readonly index: number;
  readonly instruction: Instruction;
  readonly reference: Reference;
  #json: string | undefined;

  constructor({ owner, event }: Callee, index: number, reference: Reference) {
    this.owner = owner;
    this.event = event.id;
    this.index = index;
    this.instruction = event.instructions[index]!;
    this.reference = reference;
  }

  get name(): string | null {
    return namesOf(this.owner.schema, this.instruction)?.name ?? null;
  }

  /** The start of a line. */
  get json(): string {
    if (this.#json) return this.#json;
    const { bank, id } = this.instruction;
    const { role, access } = this.reference;
    return (this.#json = flat(
      `{"type":"xref.use","file":${JSON.stringify(this.owner.file)},"event":${this.event}`,
      `,"index":${this.index},"bank":${bank},"id":${id},"name":${JSON.stringify(this.name)}`,
      `,"role":"${role}","access":${quoted(access)}`,
    ));
  }
}

/** A chain of calls. */
export class Via {
  readonly sites: readonly Site[];
  #json: string | undefined;

  constructor(outer: Via | undefined, site: Site) {
    this.sites = outer ? [...outer.sites, site] : [site];
  }

  /** The end of a line. */
  get json(): string {
    return (this.#json ??= flat(JSON.stringify(this.sites), '}\n'));
  }
}

/** Undefined for a number that is no map's. */
export function mapOf({ place: { reference }, first }: Use): MapNumbers | undefined {
  if (reference.operands.length === 1) return mapFromDecimal(first);
  return mapFromBytes(reference.operands.map((_, at) => (first >>> (8 * at)) & 0xff));
}

/** The script that holds the event that a use names. */
export function definerOf({ place: { owner, instruction }, first }: Use): ScriptFile | undefined {
  const isLinked = owner.dialect.define(instruction)!.effect === 'call-linked';
  return owner.resolve({ target: first, isLinked })?.owner;
}

export function toRecord(use: Use): XrefUse {
  const { place, first, last, via } = use;
  const { owner, event, index, instruction } = place;
  const { subject, role, access } = place.reference;
  const { scope, word, byte, bit } =
    subject === 'flag' ? explainFlag(first, owner.dialect.game) : UNEXPLAINED;
  return {
    type: 'xref.use',
    file: owner.file,
    event,
    index,
    bank: instruction.bank,
    id: instruction.id,
    name: place.name,
    role,
    access,
    flag: subject === 'flag' ? first : null,
    lastFlag: role === 'flag-range' || role === 'flag-run' ? last : null,
    scope,
    word,
    byte,
    bit,
    entity: subject === 'entity' ? first : null,
    callee: subject === 'event' ? first : null,
    definedIn: subject === 'event' ? (definerOf(use)?.file ?? null) : null,
    map: subject === 'map' ? formatMap(mapOf(use)!) : null,
    via: via?.sites ?? null,
  };
}

/** V8 keeps a sum of strings as a tree, and would walk it anew for each line that it is in. */
const flat = (...parts: string[]) => parts.join('');

/** For words of our own, which need no escapes. */
const quoted = (word: string | null) => (word === null ? 'null' : `"${word}"`);

/** The fields between a line's place and its chain of calls. */
function subjectJson(use: Use): string {
  const { flag, lastFlag, scope, word, byte, bit, entity, callee, definedIn, map } = toRecord(use);
  return flat(
    `,"flag":${flag},"lastFlag":${lastFlag},"scope":${quoted(scope)},"word":${word},"byte":${byte}`,
    `,"bit":${bit},"entity":${entity},"callee":${callee},"definedIn":${JSON.stringify(definedIn)}`,
    `,"map":${quoted(map)},"via":`,
  );
}

/** What `toNdjson` makes of their records. */
export function usesToNdjson(uses: readonly Use[]): string {
  // Most uses are of a single flag or entity that was also used just before.
  const known: Partial<Record<UseRole, Map<number, string>>> = {
    flag: new Map(),
    entity: new Map(),
  };
  const dialect = uses[0]?.place.owner.dialect;
  const parts: string[] = [];
  for (const use of uses) {
    const { place, first, via } = use;
    const subjects = place.owner.dialect === dialect ? known[place.reference.role] : undefined;
    const subject = subjects?.get(first) ?? subjectJson(use);
    subjects?.set(first, subject);
    parts.push(place.json, subject, via ? via.json : 'null}\n');
  }
  return parts.join('');
}
