import { CLOCKS_PER_FRAME, Log, Product, bytesAt } from './kernel.ts';
import { Machine } from './machine.ts';
import {
  CPU_SIZE,
  LEAD_IN_FRAMES,
  loadSnapshot,
  readSnapshot,
  saveSnapshot,
  snapshotOfRam,
} from './snapshot.ts';
import { WriteQueue } from './write-queue.ts';

export interface CpuRegisters {
  readonly pc: number;
  readonly a: number;
  readonly x: number;
  readonly y: number;
  readonly psw: number;
  readonly sp: number;
}

export interface ApuOptions {
  /** 64 bytes for $FFC0-$FFFF. The console's own are not shipped; music does not need them. */
  readonly bootRom?: Uint8Array;
  /** False steps every unit clock by clock: the same result, slowly, to check the shortcuts by. */
  readonly shortcuts?: boolean;
}

const CHANNELS = 2;
const BOOT_ROM_SIZE = 64;

/** The SNES's sound unit: an SPC700, an S-DSP and their RAM. Any number can be live at once. */
export class Apu extends Machine {
  readonly #scheduled = new WriteQueue();

  /** The state that an .spc file holds. Throws an InputError for a foreign or short file. */
  static fromSpc(bytes: Uint8Array, { bootRom, shortcuts }: ApuOptions = {}): Apu {
    const snapshot = readSnapshot(bytes);
    const apu = new Apu(LEAD_IN_FRAMES);
    loadSnapshot(apu.kernel, snapshot, shortcuts);
    if (bootRom) bytesAt(apu.kernel, apu.kernel.BOOT_ROM, BOOT_ROM_SIZE).set(bootRom);
    return apu;
  }

  /** The DSP alone over a copy of `ram`, for `schedule` to drive. Echo writes start off. */
  static fromRam(ram: Uint8Array): Apu {
    const apu = new Apu(0);
    loadSnapshot(apu.kernel, snapshotOfRam(ram));
    apu.kernel.halt();
    return apu;
  }

  get cpu(): CpuRegisters {
    const [low = 0, high = 0, a = 0, x = 0, y = 0, psw = 0, sp = 0] = this.#cpuBytes;
    return { pc: low | (high << 8), a, x, y, psw, sp };
  }

  set cpu({ pc, a, x, y, psw, sp }: CpuRegisters) {
    this.#cpuBytes.set([pc, pc >> 8, a, x, y, psw, sp]);
  }

  /** Only the voices whose bits are set reach the mix and the echo. The others still modulate. */
  setAudibleVoices(mask: number): void {
    this.kernel.setAudibleVoices(mask);
  }

  /**
   * Queues a DSP write for the start of `frame`, in the count of `this.frame`. Writes are made in
   * the order given, and late ones at once. The DSP polls KON and KOFF only every second frame.
   */
  schedule(frame: number, register: number, value: number): void {
    this.#scheduled.push(frame, register, value);
  }

  /** Fills `pcm`, of any length, with the next frames: left, right, left... */
  render(pcm: Int16Array): void {
    this.#play([pcm], this.kernel.MIX.value, Product.mix);
  }

  /**
   * Fills nine arrays of one length: voices 0 to 7 at master volume, then the echo. Where nothing
   * clips, their sum is at most 7 below the mix, since each voice is rounded down on its own.
   */
  renderStems(stems: readonly Int16Array[]): void {
    this.#play(stems, this.kernel.STEMS.value, Product.stems);
  }

  /** Runs for `clocks`, rounded up to whole frames, as `render` would, and discards the audio. */
  run(clocks: number): void {
    this.pass(Math.ceil(clocks / CLOCKS_PER_FRAME), (length) =>
      this.#runSlice(length, Product.mix),
    );
  }

  /** What the SPC700 last wrote to port 0 to 3. */
  readPort(port: number): number {
    return this.kernel.readPort(port);
  }

  /** Sets what the SPC700 reads from port 0 to 3. */
  writePort(port: number, value: number): void {
    this.kernel.writePort(port, value);
  }

  /** An untagged .spc file. The format has no room for notes that are already sounding. */
  toSpc(): Uint8Array {
    return saveSnapshot(this.kernel);
  }

  get #cpuBytes(): Uint8Array {
    return bytesAt(this.kernel, this.kernel.CPU_REGISTERS, CPU_SIZE);
  }

  #play(outputs: readonly Int16Array[], source: number, product: Product): void {
    const { memory, STEM_SIZE } = this.kernel;
    const frames = Math.floor((outputs[0]?.length ?? 0) / CHANNELS);
    for (const output of outputs) output.fill(0, 0, LEAD_IN_FRAMES * CHANNELS);
    this.pass(frames, (length, offset) => {
      this.#runSlice(length, product);
      outputs.forEach((output, index) => {
        const start = source + index * STEM_SIZE.value;
        output.set(new Int16Array(memory.buffer, start, length * CHANNELS), offset * CHANNELS);
      });
    });
  }

  #runSlice(length: number, product: Product): void {
    const { kernel } = this;
    kernel.beginSlice(length, product, Log.none);
    this.#scheduled.flush(kernel, this.frame, length);
    kernel.finishSlice();
  }
}
