// From a record that a user may have edited to an event's plain bytes.
import { InputError } from '../../core/errors.ts';
import {
  asArray,
  asBoolean,
  asHexBytes,
  asInteger,
  asObject,
  isAbsent,
  refuseUnknownKeys,
  wrongField,
} from '../../core/fields.ts';
import * as layout from './layout.ts';
import { UNDECODED } from './records.ts';

export type Fields = Readonly<Record<string, unknown>>;

const CHARACTER_KEYS = new Set(['id', 'dead', 'talkChunk', 'positions']);
const POSITION_KEYS = new Set(['x', 'y']);
const ROW_KEYS = new Set(['message', 'commands']);
const COMMAND_KEYS = new Set(['op', 'name', 'args']);

const asByte = (value: unknown, name: string) => asInteger(value, name, 0, 0xff);
const asWord = (value: unknown, name: string) => asInteger(value, name, 0, 0xffff);

function asFields(value: unknown, name: string, keys: ReadonlySet<string>): Fields {
  const fields = asObject(value, name);
  refuseUnknownKeys(fields, keys);
  return fields;
}

function asList(value: unknown, name: string, length: number): readonly unknown[] {
  const list = asArray(value, name);
  if (list.length === length) return list;
  throw new InputError(`${name} must have ${length} items, not ${list.length}`);
}

/** A field that repeats what others settle must agree with them, or be left out. */
export function checkAgrees(value: unknown, name: string, actual: unknown, cause: string): void {
  if (isAbsent(value) || value === actual) return;
  const { reason } = wrongField(name, JSON.stringify(actual), value);
  throw new InputError(`${reason}, given ${cause}; correct it or remove it`);
}

export function encodeEvent(record: Fields): Uint8Array {
  if (!isAbsent(record.raw)) {
    const other = Object.keys(UNDECODED).find((key) => !isAbsent(record[key]));
    if (other) throw new InputError(`raw holds the whole event, so ${other} must be null`);
    return asHexBytes(record.raw, 'raw');
  }
  const rows = asArray(record.rows, 'rows');
  const trailing = asHexBytes(record.trailing ?? '', 'trailing');
  if (trailing.length >= layout.ROW_SIZE) {
    throw new InputError(`trailing must be shorter than a row of ${layout.ROW_SIZE} bytes`);
  }
  const rowsEnd = layout.HEADER_SIZE + rows.length * layout.ROW_SIZE;
  const event = new Uint8Array(rowsEnd + trailing.length);
  const messageBase = asWord(record.messageBase, 'messageBase');
  encodeHeader(record, messageBase, event);
  for (const [index, row] of rows.entries()) encodeRow(row, index, messageBase, event);
  event.set(trailing, rowsEnd);
  return event;
}

function encodeHeader(record: Fields, messageBase: number, event: Uint8Array): void {
  const chunkBase = asWord(record.chunkBase, 'chunkBase');
  const startChunk = asInteger(record.startChunk, 'startChunk', 0, layout.PROLOGUE_BIT - 1);
  const prologue = asBoolean(record.prologue, 'prologue') ? layout.PROLOGUE_BIT : 0;
  const characters = asArray(record.characters, 'characters');
  if (characters.length > layout.MOST_CHARACTERS) {
    throw new InputError(`an event has at most ${layout.MOST_CHARACTERS} characters`);
  }
  const words = new DataView(event.buffer);
  words.setUint16(layout.MESSAGE_BASE, messageBase, true);
  words.setUint16(layout.CHUNK_BASE, chunkBase, true);
  words.setUint16(layout.START_CHUNK, startChunk | prologue, true);
  event[layout.CHARACTER_COUNT] = characters.length;
  event[layout.RESCUABLE] = asByte(record.rescuable, 'rescuable');
  for (const [index, each] of characters.entries()) encodeCharacter(each, index, chunkBase, event);

  const offsets = layout.unusedOffsets(characters.length);
  const filler = !isAbsent(record.unused)
    ? asHexBytes(record.unused, 'unused')
    : offsets.map(layout.usualFiller);
  if (filler.length !== offsets.length) {
    const expected = `null, or the ${offsets.length} bytes of the absent characters`;
    throw wrongField('unused', expected, record.unused);
  }
  for (const [index, offset] of offsets.entries()) event[offset] = filler[index]!;
}

function encodeCharacter(value: unknown, index: number, base: number, event: Uint8Array): void {
  const name = `characters[${index}]`;
  const { id, dead, talkChunk, positions } = asFields(value, name, CHARACTER_KEYS);
  event[layout.idOffset(index)] =
    asInteger(id, `${name}.id`, 0, layout.DEAD_BIT - 1) |
    (asBoolean(dead, `${name}.dead`) ? layout.DEAD_BIT : 0);
  if (!isAbsent(talkChunk)) {
    const label = `${name}.talkChunk, which is stored as a byte above chunkBase,`;
    event[layout.talkOffset(index)] = asInteger(talkChunk, label, base + 1, base + 0xff) - base;
  }
  asList(positions, `${name}.positions`, layout.TILT_CATEGORIES).forEach((position, tilt) => {
    if (isAbsent(position)) return;
    const place = `${name}.positions[${tilt}]`;
    const { x, y } = asFields(position, place, POSITION_KEYS);
    const units = [asUnits(x, `${place}.x`), asUnits(y, `${place}.y`)];
    event.set(units, layout.positionOffset(index, tilt));
  });
}

function asUnits(value: unknown, name: string): number {
  const units = asInteger(value, name, 0, 0xff * layout.PIXELS_PER_UNIT) / layout.PIXELS_PER_UNIT;
  if (Number.isInteger(units)) return units;
  throw wrongField(name, `a multiple of ${layout.PIXELS_PER_UNIT}`, value);
}

function encodeRow(value: unknown, row: number, messageBase: number, event: Uint8Array): void {
  const name = `rows[${row}]`;
  const { message, commands } = asFields(value, name, ROW_KEYS);
  const actual = layout.messageOfRow(messageBase, row);
  checkAgrees(message, `${name}.message`, actual, "messageBase and the row's place");

  let offset = layout.HEADER_SIZE + row * layout.ROW_SIZE;
  asList(commands, `${name}.commands`, layout.COMMANDS_PER_ROW).forEach((each, index) => {
    const place = `${name}.commands[${index}]`;
    const command = asFields(each, place, COMMAND_KEYS);
    const op = asByte(command.op, `${place}.op`);
    const args = asList(command.args, `${place}.args`, layout.COMMAND_SIZE - 1).map((arg, at) =>
      asByte(arg, `${place}.args[${at}]`),
    );
    checkAgrees(command.name, `${place}.name`, layout.commandName(op, args), 'op and args');
    event[offset++] = op;
    for (const arg of args) event[offset++] = arg;
  });
}
