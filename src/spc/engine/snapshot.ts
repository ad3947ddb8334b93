// The machine state in an .spc file:
//
//   0x00000  signature         0x00100  RAM, with the I/O registers at $F0-$FF
//   0x00025  PC A X Y PSW SP   0x10100  DSP registers
import { checkBytes, hasSignature } from '../../core/bytes.ts';
import { InputError } from '../../core/errors.ts';
import { SPC_SIGNATURE } from '../format.ts';
import { Register } from '../registers.ts';
import { type Kernel, DSP_REGISTER_COUNT, RAM_SIZE, bytesAt } from './kernel.ts';

/** The version, two marker bytes, "no tags" and the minor version. */
const SAVED_HEADER = `${SPC_SIGNATURE} v0.30\x1a\x1a\x1b\x1e`;
const CPU_OFFSET = 0x25;
export const CPU_SIZE = 7;
const RAM_OFFSET = 0x100;
const DSP_OFFSET = 0x10100;
const LEAST_SIZE = DSP_OFFSET + DSP_REGISTER_COUNT;
const HIGH_RAM_OFFSET = 0x101c0;
const SAVED_SIZE = 0x10200;

const IO_START = 0xf0;
const CONTROL = 0xf1;
const BOOT_ROM_START = 0xffc0;
const MAPS_BOOT_ROM = 0x80;
const NO_ECHO_WRITES = 0x20;

/** Silent frames that players put before an .spc's first sample. They count towards its length. */
export const LEAD_IN_FRAMES = 4;

/** Views of the state in an .spc file. */
export interface Snapshot {
  /** PC (little-endian), A, X, Y, PSW and SP. */
  readonly cpu: Uint8Array;
  readonly ram: Uint8Array;
  readonly dspRegisters: Uint8Array;
}

export function hasSpcSignature(bytes: Uint8Array): boolean {
  return hasSignature(bytes, SPC_SIGNATURE);
}

/** Throws an InputError for a foreign file, or one shorter than the `size` that a `need` names. */
export function checkSpc(bytes: Uint8Array, size: number, need: string): void {
  if (!hasSpcSignature(checkBytes(bytes))) {
    throw new InputError(`not an SPC file: it does not start with "${SPC_SIGNATURE}"`, {
      offset: 0,
    });
  }
  if (bytes.length < size) {
    throw new InputError(
      `the SPC file is cut off: it has ${bytes.length} bytes, and ${need} ${size}`,
      { offset: bytes.length },
    );
  }
}

/** Throws an InputError for a foreign or short file. */
export function readSnapshot(bytes: Uint8Array): Snapshot {
  checkSpc(bytes, LEAST_SIZE, "the sound chip's state needs");
  return {
    cpu: bytes.subarray(CPU_OFFSET, CPU_OFFSET + CPU_SIZE),
    ram: bytes.subarray(RAM_OFFSET, RAM_OFFSET + RAM_SIZE),
    dspRegisters: bytes.subarray(DSP_OFFSET, LEAST_SIZE),
  };
}

/** All zeros but for `contents` at the start of RAM, which no echo will overwrite. */
export function snapshotOfRam(contents: Uint8Array): Snapshot {
  const ram = new Uint8Array(RAM_SIZE);
  ram.set(contents);
  const dspRegisters = new Uint8Array(DSP_REGISTER_COUNT);
  dspRegisters[Register.flags] = NO_ECHO_WRITES;
  return { cpu: new Uint8Array(CPU_SIZE), ram, dspRegisters };
}

/** Many files hold rubbish where the echo buffer is, which would play as a burst of noise. */
function clearEchoBuffer(ram: Uint8Array, dspRegisters: Uint8Array): void {
  const isWritten = (dspRegisters[Register.flags]! & NO_ECHO_WRITES) === 0;
  if (!isWritten) return;
  const start = dspRegisters[Register.echoStart]! * 0x100;
  const limit = ram[CONTROL]! & MAPS_BOOT_ROM ? BOOT_ROM_START : RAM_SIZE;
  ram.fill(0xff, start, Math.min(start + (dspRegisters[Register.echoDelay]! & 15) * 0x800, limit));
}

export function loadSnapshot(kernel: Kernel, snapshot: Snapshot, shortcuts = true): void {
  const ram = bytesAt(kernel, kernel.RAM, RAM_SIZE);
  ram.set(snapshot.ram);
  bytesAt(kernel, kernel.CPU_REGISTERS, CPU_SIZE).set(snapshot.cpu);
  bytesAt(kernel, kernel.DSP_REGISTERS, DSP_REGISTER_COUNT).set(snapshot.dspRegisters);
  kernel.reset(shortcuts);
  // After the reset, which reads the I/O registers from RAM that the buffer may cover.
  clearEchoBuffer(ram, snapshot.dspRegisters);
}

export function saveSnapshot(kernel: Kernel): Uint8Array {
  const bytes = new Uint8Array(SAVED_SIZE);
  bytes.set(new TextEncoder().encode(SAVED_HEADER));
  const { cpu, ram, dspRegisters } = readSnapshot(bytes);
  cpu.set(bytesAt(kernel, kernel.CPU_REGISTERS, CPU_SIZE));
  ram.set(bytesAt(kernel, kernel.RAM, RAM_SIZE));
  for (let address = IO_START; address <= 0xff; address++) ram[address] = kernel.savedIo(address);
  dspRegisters.set(bytesAt(kernel, kernel.DSP_REGISTERS, DSP_REGISTER_COUNT));
  bytes.set(ram.subarray(BOOT_ROM_START), HIGH_RAM_OFFSET);
  return bytes;
}
