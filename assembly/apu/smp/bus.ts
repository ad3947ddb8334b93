// The CPU's accesses. Most are one test and one load or store; trapped ones first bring up to date
// whatever could notice them. `early` counts cycles back from the instruction's last.
import { beforeRamRead, writeWatchedRam } from '../dsp/ram-access';
import { READ_TRAPS, TRAPS, Trap, peek, poke, readersAt, trapsAt } from '../ram';
import { cpu } from './cpu';
import { repeatsUntil } from './idle';
import { BOOT_ROM, readIo, writeIo } from './io';
import { lengthOf } from './opcodes';

/** Tests at once the four bytes from `pc`, which hold any instruction. */
@inline
export function isFetchTrapped(pc: i32): bool {
  return (load<u32>(pc, TRAPS) & (READ_TRAPS * 0x01010101)) != 0;
}


@inline
export function read(address: i32, early: i32 = 0): i32 {
  if (trapsAt(address) & READ_TRAPS) return readTrapped(address, cpu.clock - early);
  return peek(address);
}


@inline
export function write(address: i32, value: i32, early: i32 = 0): void {
  if (trapsAt(address) | readersAt(address)) writeTrapped(address, value, cpu.clock - early);
  else poke(address, value);
}

/** A write as most MOVs make it: after a read whose value is dropped. */
@inline
export function put(address: i32, value: i32, early: i32 = 0): void {
  if (trapsAt(address) | readersAt(address)) putTrapped(address, value, cpu.clock - early);
  else poke(address, value);
}

/** The instruction at `pc`, opcode in the low byte. `clock` is the cycle before its first. */
export function fetchTrapped(pc: i32, clock: i32): i32 {
  let instruction = readTrapped(pc, clock + 1);
  // An instruction of one byte still reads the next.
  const length = max(lengthOf(instruction), 2);
  for (let index = 1; index < length; index++) {
    instruction |= readTrapped((pc + index) & 0xffff, clock + 1 + index) << (index * 8);
  }
  return instruction;
}

function readTrapped(address: i32, clock: i32): i32 {
  const traps = trapsAt(address);
  if (traps & Trap.Io) return readIo(address, clock);
  if (traps & Trap.BootRom) return load<u8>(address & 63, BOOT_ROM);
  if (traps & Trap.EchoOutput) repeatsUntil(clock);
  beforeRamRead(address, clock);
  return peek(address);
}

function writeTrapped(address: i32, value: i32, clock: i32): void {
  writeThroughTraps(address, value, clock);
}

function putTrapped(address: i32, value: i32, clock: i32): void {
  // Only the timers notice a read.
  if (address >= 0xfd) {
    if (trapsAt(address) & Trap.Io) readTrapped(address, clock - 1);
  }
  writeThroughTraps(address, value, clock);
}


@inline
function writeThroughTraps(address: i32, value: i32, clock: i32): void {
  const traps = trapsAt(address);
  if (!((traps & ~(Trap.Io | Trap.BootRom)) | readersAt(address))) poke(address, value);
  else if (writeWatchedRam(address, value, clock)) repeatsUntil(clock);
  if (traps & Trap.Io) writeIo(address, value, clock);
}
