// Reads emevd.instruction records.
import { InputError } from '../../core/errors.ts';
import {
  asArray,
  asHexBytes,
  asInteger,
  asObject,
  isAbsent,
  refuseUnknownKeys,
  wrongField,
  type InputRecord,
} from '../../core/fields.ts';
import { describeLayout, slotAt, writeNumber, type Layout, type Slot } from '../layout.ts';
import { opcode } from '../layouts.ts';
import { NO_SUBSTITUTIONS, type Instruction, type Substitution } from '../script.ts';
import type { Header } from './header.ts';

const KEYS = new Set([
  ...['type', 'file', 'event', 'index', 'bank', 'id', 'name'],
  ...['args', 'argNames', 'raw', 'layer', 'substitutions'],
]);
const SUBSTITUTION_KEYS = new Set([
  'arg',
  'argByte',
  'param',
  'paramByte',
  'size',
  'word',
  'order',
]);

const I32_MIN = -(2 ** 31);
const I32_MAX = 2 ** 31 - 1;
export const U32_MAX = 2 ** 32 - 1;

/** Instructions take their argument bytes from shared blocks of this size. */
const BLOCK_SIZE = 16384;
let block = new DataView(new ArrayBuffer(0));
let blockUsed = 0;

/** Returns the offset in `block` of `size` zeros. */
function reserve(size: number): number {
  if (blockUsed + size > block.byteLength) {
    block = new DataView(new ArrayBuffer(Math.max(size, BLOCK_SIZE)));
    blockUsed = 0;
  }
  return (blockUsed += size) - size;
}

export function readInstruction(record: InputRecord, header: Header): Instruction {
  refuseUnknownKeys(record, KEYS);
  const bank = asInteger(record.bank, 'bank', I32_MIN, I32_MAX);
  const id = asInteger(record.id, 'id', I32_MIN, I32_MAX);
  const { args, raw, layer: mask, substitutions: list } = record;
  const layer = isAbsent(mask) ? undefined : asInteger(mask, 'layer', 0, U32_MAX);

  let layout: Layout | undefined;
  let start: number;
  if (isAbsent(raw)) {
    layout = header.layouts.get(opcode(bank, id));
    if (!layout) throw noLayout(bank, id, header);
    start = storeArguments(asArray(args ?? [], 'args'), layout, record);
  } else {
    if (!isAbsent(args)) throw new InputError('give either args or raw, not both');
    const bytes = asHexBytes(raw, 'raw');
    start = reserve(bytes.length);
    new Uint8Array(block.buffer).set(bytes, start);
  }

  const size = blockUsed - start;
  const substitutions = isAbsent(list)
    ? NO_SUBSTITUTIONS
    : asArray(list, 'substitutions').map((each) => readSubstitution(each, layout, size));
  return { bank, id, data: block, start, size, layer, substitutions };
}

function noLayout(bank: number, id: number, { games }: Header): InputError {
  const otherwise = games.length > 1 ? ", or set the script's game" : '';
  return new InputError(
    `${bank}:${id} has no known layout in ${games.join(' or ')}; give its bytes as raw${otherwise}`,
  );
}

/** Returns where in `block` they start. */
function storeArguments(args: readonly unknown[], layout: Layout, record: InputRecord): number {
  const { slots, size, repeated } = layout;
  const extra = args.length - slots.length;
  if (repeated ? extra < 0 : extra !== 0) {
    const instruction = `${record.bank as number}:${record.id as number}`;
    const count = `${repeated ? 'at least ' : ''}${slots.length} args`;
    const types = slots.length > 0 ? ` (${describeLayout(layout)})` : '';
    throw new InputError(`${instruction} takes ${count}${types}, not ${args.length}`);
  }
  const start = reserve(size + 4 * extra);
  for (let index = 0; index < args.length; index++) {
    const isRepeated = index >= slots.length;
    const slot = (isRepeated ? repeated : slots[index]) as Slot;
    const offset = isRepeated ? size + 4 * (index - slots.length) : slot.offset;
    const value = args[index];
    if (!isInRange(value, slot)) throw wrongField(`args[${index}]`, describeRange(slot), value);
    writeNumber(block, start + offset, slot, value);
  }
  return start;
}

function isInRange(value: unknown, { type, min, max }: Slot): value is number {
  if (typeof value !== 'number' || !(value >= min && value <= max)) return false;
  return type === 'f32' ? Math.fround(value) !== 0 || value === 0 : Number.isInteger(value);
}

function describeRange({ type, min, max }: Slot): string {
  return type === 'f32'
    ? 'a number that a 32-bit float can hold'
    : `a whole number from ${min} to ${max}`;
}

/** `layout` is undefined for a raw instruction. */
function readSubstitution(value: unknown, layout: Layout | undefined, size: number): Substitution {
  const fields = asObject(value, 'a substitution');
  refuseUnknownKeys(fields, SUBSTITUTION_KEYS);
  const slot = isAbsent(fields.arg) ? undefined : findSlot(fields.arg, layout, size);
  const offset = slot?.offset ?? 0;
  const argByte = asInteger(fields.argByte ?? 0, "a substitution's argByte", 0, I32_MAX - offset);
  const param = asInteger(fields.param, "a substitution's param", 0, I32_MAX >> 2);
  return {
    target: offset + argByte,
    source: 4 * param + asInteger(fields.paramByte ?? 0, "a substitution's paramByte", 0, 3),
    size: asInteger(fields.size ?? slot?.size, "a substitution's size", 0, I32_MAX),
    word: asInteger(fields.word ?? 0, "a substitution's word", I32_MIN, I32_MAX),
    order: asInteger(fields.order ?? 0, "a substitution's order", 0, I32_MAX),
  };
}

function findSlot(arg: unknown, layout: Layout | undefined, size: number): Slot {
  if (!layout) throw new InputError("a raw instruction's substitution takes argByte, not arg");
  const slot = slotAt(layout, asInteger(arg, "a substitution's arg", 0, I32_MAX));
  if (slot && slot.offset < size) return slot;
  throw wrongField("a substitution's arg", 'an index into args', arg);
}
