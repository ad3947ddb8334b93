// Addressing modes, and the shapes of access that several instructions share.
import { RAM, peek } from '../ram';
import { Op, calculate, compare } from './alu';
import { put, read, write } from './bus';
import { cpu, registers, wordNz } from './cpu';
import { noteFarChange } from './idle';

const STACK_PAGE = 0x100;

// The bytes after the opcode at `at`, and both together.

@inline
export function first(at: i32): i32 {
  return load<u8>(at, RAM + 1);
}


@inline
export function second(at: i32): i32 {
  return load<u8>(at, RAM + 2);
}


@inline
export function word(at: i32): i32 {
  return load<u16>(at, RAM + 1);
}


@inline
export function direct(offset: i32): i32 {
  return cpu.page | (offset & 0xff);
}


@inline
export function indexed(address: i32, index: i32): i32 {
  return (address + index) & 0xffff;
}

/** A branch's target, from the signed byte at `at`. */
@inline
export function jump(pc: i32, at: i32): i32 {
  return (pc + load<i8>(at, RAM)) & 0xffff;
}

/** A word in the direct page, whose low and high bytes are read at the given cycles. */
@inline
export function directWord(offset: i32, lowEarly: i32, highEarly: i32): i32 {
  const low = read(direct(offset), lowEarly);
  return low | (read(direct(offset + 1), highEarly) << 8);
}

/** [d+X], for an instruction that reads. */
export function pointer(offset: i32): i32 {
  return directWord(offset, 2, 1);
}

/** [d]+Y, for an instruction that reads. */
export function pointerPlus(offset: i32, y: i32): i32 {
  return indexed(pointer(offset), y);
}

/** A jump's target, read in the last two cycles. */
export function vector(address: i32): i32 {
  const low = read(address, 1);
  return low | (read(indexed(address, 1)) << 8);
}

/** MOVW to the direct page. */
@inline
export function putWord(offset: i32, low: i32, high: i32): void {
  put(direct(offset), low, 1);
  write(direct(offset + 1), high);
}

/** For an address that may lie outside the two direct pages. */
@inline
export function putFar(address: i32, value: i32): void {
  noteFarChange(peek(address) ^ value);
  put(address, value);
}


@inline
function writeFar(address: i32, value: i32): void {
  noteFarChange(peek(address) ^ value);
  write(address, value);
}

/** Reads, calculates and writes back in the last two cycles. Returns the result. */
@inline
export function modify(op: Op, offset: i32, operand: i32 = 0): i32 {
  const address = direct(offset);
  const result = calculate(op, read(address, 1), operand);
  write(address, result);
  return result;
}

export function modifyFar(op: Op, address: i32, operand: i32 = 0): i32 {
  const result = calculate(op, read(address, 1), operand);
  writeFar(address, result);
  return result;
}

/** CMP of memory with a value that was read first. */
export function compareWith(offset: i32, operand: i32): i32 {
  return compare(read(direct(offset), 1), operand);
}


@inline
export function increment(offset: i32, amount: i32, early: i32 = 0): i32 {
  const address = direct(offset);
  const result = (read(address, early + 1) + amount) & 0xff;
  write(address, result, early);
  return result;
}

export function incrementFar(address: i32, amount: i32): i32 {
  const result = (read(address, 1) + amount) & 0xff;
  writeFar(address, result);
  return result;
}

/** INCW and DECW. Returns `nz`. */
export function incrementWord(offset: i32, amount: i32): i32 {
  const low = read(direct(offset), 3) + amount;
  write(direct(offset), low & 0xff, 2);
  return wordNz((increment(offset + 1, low >> 8) << 8) | (low & 0xff));
}

/** TSET1 and TCLR1, which read twice. Returns `nz`. */
export function testAndChange(address: i32, a: i32, sets: bool): i32 {
  const value = read(address, 2);
  putFar(address, sets ? value | a : value & ~a);
  return (a - value) & 0xff;
}

/** The test of BBS and BBC. */
@inline
export function hasBit(offset: i32, bit: i32): bool {
  return ((read(direct(offset), 2) >> bit) & 1) != 0;
}

// A bit operand has a 13-bit address, and the bit's number above it.

export function readBit(operand: i32, early: i32 = 0): i32 {
  return (read(operand & 0x1fff, early) >> (operand >> 13)) & 1;
}

export function writeBit(operand: i32, bit: i32): void {
  const others = read(operand & 0x1fff, 2) & ~(1 << (operand >> 13));
  writeFar(operand & 0x1fff, others | (bit << (operand >> 13)));
}


@inline
export function push(value: i32, early: i32): void {
  const sp: i32 = registers.sp;
  registers.sp = <u8>(sp - 1);
  write(STACK_PAGE | sp, value, early);
}


@inline
export function pop(early: i32 = 0): i32 {
  const sp = (<i32>registers.sp + 1) & 0xff;
  registers.sp = <u8>sp;
  return read(STACK_PAGE | sp, early);
}

/** `early` is that of the second write. */
@inline
export function pushAddress(address: i32, early: i32): void {
  push((address >> 8) & 0xff, early + 1);
  push(address & 0xff, early);
}

/** Returns `target`. */
@inline
export function call(target: i32, returnAddress: i32, early: i32): i32 {
  pushAddress(returnAddress, early);
  return target;
}


@inline
export function popAddress(): i32 {
  const low = pop(1);
  return low | (pop() << 8);
}
