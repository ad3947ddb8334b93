// The SNES's sound unit. The host places RAM and registers, calls reset, and then runs slices.
import { runEverything, beginDspSlice, endDspSlice, resetDsp } from './dsp/dsp';
import { isRedundant, writeDspRegister } from './dsp/register-access';
import { Log, Product, mode } from './mode';
import { Trap, resetTraps } from './ram';
import { cpu } from './smp/cpu';
import { runCpu } from './smp/idle';
import { runInstructions } from './smp/interpreter';
import { resetIo, writeLog } from './smp/io';
import { rebaseTimers } from './smp/timers';
import { COUNTER_PERIOD, FRAME_SHIFT, slice } from './time';

export { BATCH_BLOCKS, BATCH_BRR, BATCH_PCM, decodeBatch, encodeBatch } from './brr-codec';
export { MIX, STEMS, STEM_SIZE } from './dsp/mixer';
export { DSP_REGISTERS } from './dsp/registers';
export { soundingVoices } from './dsp/voice';
export { RAM } from './ram';
export { CPU_REGISTERS } from './smp/cpu';
export { BOOT_ROM, WRITE_LOG, readPort, savedIo, writePort } from './smp/io';
export { SLICE_FRAMES } from './time';

export function reset(shortcuts: bool): void {
  mode.shortcuts = shortcuts;
  mode.mutedVoices = 0;
  mode.missedAudio = false;
  slice.origin = 0;
  cpu.clock = 0;
  cpu.isHalted = false;
  resetTraps(shortcuts ? 0 : Trap.Always);
  resetIo();
  resetDsp();
}

export function halt(): void {
  cpu.isHalted = true;
}

export function setAudibleVoices(mask: i32): void {
  mode.mutedVoices = ~mask;
}

export function missedAudio(): bool {
  return mode.missedAudio;
}

export function beginSlice(frames: i32, product: Product, log: Log): void {
  slice.frames = frames;
  mode.product = product;
  mode.log = log;
  writeLog.count = 0;
  beginDspSlice();
}

/** A write from the host, at the start of a frame of the current slice. */
export function writeDsp(frame: i32, register: i32, value: i32): void {
  const clock = frame << FRAME_SHIFT;
  register &= 0x7f;
  runCpu(clock);
  if (!isRedundant(register, value)) writeDspRegister(clock, register, value);
}

export function finishSlice(): i32 {
  const end = slice.frames << FRAME_SHIFT;
  runCpu(end);
  runEverything(cpu.clock);
  endDspSlice();
  rebaseTimers(end);
  cpu.clock -= end;
  slice.origin = (slice.origin + slice.frames) % COUNTER_PERIOD;
  return writeLog.count;
}

/** For instruction tests, which know no I/O page. Call `reset` before running anything else. */
export function stepOverFlatRam(): i32 {
  resetTraps(0);
  cpu.clock = 0;
  runInstructions(1);
  return cpu.clock;
}
