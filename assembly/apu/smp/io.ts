// The I/O page, $F0-$FF. TEST ($F0) is not modelled: any value but its default can hang the chip.
import { isRedundant, isStatus, updateDspRegister, writeDspRegister } from '../dsp/register-access';
import { register } from '../dsp/registers';
import { Log, mode } from '../mode';
import { Trap, changeTraps, peek } from '../ram';
import { BUFFER_FRAMES, FRAME_SHIFT } from '../time';
import { noteWait, repeatsUntil } from './idle';
import { TIMER_COUNT, timerAt } from './timers';

const enum Io {
  Test = 0xf0,
  Control = 0xf1,
  DspAddress = 0xf2,
  DspData = 0xf3,
  Port0 = 0xf4,
  Port2 = 0xf6,
  Spare0 = 0xf8,
  Target0 = 0xfa,
  Output0 = 0xfd,
}

const enum Control {
  ClearPorts01 = 0x10,
  ClearPorts23 = 0x20,
  MapBootRom = 0x80,
}

const BOOT_ROM_START = 0xffc0;
const BOOT_ROM_SIZE = 64;
export const BOOT_ROM = memory.data(BOOT_ROM_SIZE);

/** The last value written to each register, except that the ports hold what the host wrote. */
const VALUES = memory.data(16);
const OUTPUT_PORTS = memory.data(4);

/** An instruction that writes to the DSP takes at least 4 clocks. */
const LOG_CAPACITY = (BUFFER_FRAMES << FRAME_SHIFT) / 4;
/** Entries of `frame << 16 | register << 8 | value`. */
export const WRITE_LOG = memory.data(LOG_CAPACITY * 4, 4);


@unmanaged
class WriteLog {
  count: i32;


  @inline add(clock: i32, address: i32, value: i32): void {
    const entry = ((clock >> FRAME_SHIFT) << 16) | (address << 8) | value;
    store<i32>(this.count++ << 2, entry, WRITE_LOG);
  }
}

export const writeLog = changetype<WriteLog>(memory.data(offsetof<WriteLog>()));


@inline
function valueAt(address: i32): i32 {
  return load<u8>(address & 15, VALUES);
}


@inline
function setValue(address: i32, value: i32): void {
  store<u8>(address & 15, value, VALUES);
}

/** Takes the registers from the RAM beneath them, with no side effects. */
export function resetIo(): void {
  for (let address = Io.Test; address <= 0xff; address++) setValue(address, peek(address));
  for (let port = 0; port < 4; port++) store<u8>(port, peek(Io.Port0 + port), OUTPUT_PORTS);
  const control = peek(Io.Control);
  for (let index = 0; index < TIMER_COUNT; index++) {
    const enabled = ((control >> index) & 1) != 0;
    const shift = index == 2 ? 4 : 7;
    timerAt(index).reset(shift, peek(Io.Target0 + index), peek(Io.Output0 + index), enabled);
  }
  // In place of the console's boot ROM: nothing but its reset vector.
  memory.fill(BOOT_ROM, 0, BOOT_ROM_SIZE);
  store<u16>(BOOT_ROM + BOOT_ROM_SIZE - 2, 0xc0ff);
  changeTraps(Io.Test, 16, 0, Trap.Io);
  mapBootRom(control);
}


@inline
export function readIo(address: i32, clock: i32): i32 {
  if (address >= Io.Output0) return readTimer(address - Io.Output0, clock);
  if (address == Io.DspData) return readDsp(valueAt(Io.DspAddress) & 0x7f, clock);
  return address >= Io.DspAddress && address < Io.Target0 ? valueAt(address) : 0;
}


@inline
export function writeIo(address: i32, value: i32, clock: i32): void {
  if (address == Io.DspAddress) {
    setValue(address, value);
  } else if (address == Io.DspData) {
    writeDsp(valueAt(Io.DspAddress), value, clock);
  } else if (address >= Io.Port0 && address < Io.Spare0) {
    store<u8>(address - Io.Port0, value, OUTPUT_PORTS);
  } else if (address == Io.Control) {
    writeControl(value, clock);
  } else if (address < Io.Output0 && value != valueAt(address)) {
    setValue(address, value);
    repeatsUntil(clock);
    if (address >= Io.Target0) timerAt(address - Io.Target0).setTarget(value, clock);
  }
}


@inline
function readTimer(index: i32, clock: i32): i32 {
  const timer = timerAt(index);
  const output = timer.read(clock);
  if (output) repeatsUntil(clock);
  else noteWait(timer.nextOutput, clock);
  return output;
}

function readDsp(address: i32, clock: i32): i32 {
  repeatsUntil(updateDspRegister(clock, address));
  return register(address);
}


@inline
function writeDsp(address: i32, value: i32, clock: i32): void {
  if (address >= 0x80) return;
  const matters = !isRedundant(address, value);
  if (mode.log == Log.AllWrites || (matters && mode.log == Log.Changes && !isStatus(address))) {
    writeLog.add(clock, address, value);
    repeatsUntil(clock);
  }
  if (matters || !mode.shortcuts) repeatsUntil(writeDspRegister(clock, address, value));
}

function writeControl(value: i32, clock: i32): void {
  const changes = value ^ valueAt(Io.Control);
  const ports = load<u32>(VALUES + (Io.Port0 & 15));
  if (value & Control.ClearPorts01) store<u16>(VALUES + (Io.Port0 & 15), 0);
  if (value & Control.ClearPorts23) store<u16>(VALUES + (Io.Port2 & 15), 0);
  if (changes || ports != load<u32>(VALUES + (Io.Port0 & 15))) repeatsUntil(clock);
  setValue(Io.Control, value);
  for (let index = 0; index < TIMER_COUNT; index++) {
    timerAt(index).setEnabled(((value >> index) & 1) != 0, clock);
  }
  if (changes & Control.MapBootRom) mapBootRom(value);
}

function mapBootRom(control: i32): void {
  const trap = control & Control.MapBootRom ? Trap.BootRom : 0;
  changeTraps(BOOT_ROM_START, BOOT_ROM_SIZE, Trap.BootRom, trap);
}

export function readPort(port: i32): i32 {
  return load<u8>(port & 3, OUTPUT_PORTS);
}

export function writePort(port: i32, value: i32): void {
  setValue(Io.Port0 + (port & 3), value);
}

/** The byte that an .spc file holds for a register. */
export function savedIo(address: i32): i32 {
  if (address >= Io.Output0) return timerAt(address - Io.Output0).output;
  // A player that took these bits for a write would lose the ports.
  const commands = address == Io.Control ? Control.ClearPorts01 | Control.ClearPorts23 : 0;
  return valueAt(address) & ~commands;
}
