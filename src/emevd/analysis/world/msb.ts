// The parts of a Sekiro map layout (MSB), which is little-endian with 64-bit offsets.
//
//   From 0x10, a chain of lists: version, n, the name's offset, n - 1 entries' offsets, the next's.
//   A part, with offsets from its own start: 0x00 its name's, 0x08 its type, 0x60 its entity block's.
//   An entity block: 0x00 the entity ID, 0x1C eight group IDs.
import { ByteReader, hasSignature } from '../../../core/bytes.ts';
import { InputError } from '../../../core/errors.ts';
import { readString } from '../utf16.ts';
import { isNone } from '../operands.ts';
import type { PresenceKind } from '../semantics.ts';

export interface Part {
  readonly name: string;
  readonly kind: PresenceKind;
  /** Its own ID and those of its groups. */
  readonly entities: readonly number[];
}

const FIRST_LIST = 0x10;
const LIST = { version: 0, count: 4, name: 8, entries: 16 };
const PART = { name: 0, type: 8, entityBlock: 0x60 };
const SMALLEST_PART = PART.entityBlock + 8;
const ID_OFFSETS = [0, ...Array.from({ length: 8 }, (_, group) => 0x1c + 4 * group)];
const SEKIRO_VERSION = 35;

/** The types left out are players, and stand-ins that only cutscenes show. */
const KINDS: Readonly<Record<number, PresenceKind>> = {
  0: 'map-piece',
  1: 'object',
  2: 'character',
  5: 'collision',
  9: 'object',
  10: 'character',
};

/** The parts that a script can name. */
export function readParts(bytes: Uint8Array): Part[] {
  if (!hasSignature(bytes, 'MSB ')) throw new InputError('not a map layout (MSB)');
  const reader = new ByteReader(bytes, 'the layout');
  for (let list = FIRST_LIST, next; list > 0; list = next) {
    const count = reader.u32(list + LIST.count) - 1;
    const entry = (index: number) => reader.i64(list + LIST.entries + 8 * index);
    if (reader.i32(list + LIST.version) !== SEKIRO_VERSION) {
      throw new InputError("only Sekiro's layouts can be read", { offset: list });
    }
    next = entry(count);
    if (nameAt(reader, reader.i64(list + LIST.name)) === 'PARTS_PARAM_ST') {
      if (count * SMALLEST_PART > bytes.length) {
        throw new InputError('the layout counts more parts than it has room for', { offset: list });
      }
      return Array.from({ length: count }, (_, index) => readPart(reader, entry(index))).flat();
    }
    if (next !== 0 && next <= list) throw new InputError('the lists go round', { offset: list });
  }
  throw new InputError('the layout has no list of parts');
}

function readPart(reader: ByteReader, at: number): Part[] {
  const kind = KINDS[reader.u32(at + PART.type)];
  if (!kind) return [];
  const block = at + reader.i64(at + PART.entityBlock);
  const ids = ID_OFFSETS.map((offset) => reader.u32(block + offset)).filter((id) => !isNone(id));
  if (ids.length === 0) return [];
  const name = nameAt(reader, at + reader.i64(at + PART.name));
  return [{ name, kind, entities: [...new Set(ids)] }];
}

function nameAt({ bytes }: ByteReader, offset: number): string {
  const name = readString(bytes, offset);
  if (name === undefined) {
    throw new InputError('a name is cut off', { offset: Math.max(offset, 0) });
  }
  return name;
}
