/** What a slice of time must produce. */
export const enum Product {
  /** Voices keep their state, but nothing is mixed and no echo is written. */
  Nothing,
  Mix,
  Stems,
}

/** Which of the CPU's writes to the DSP are listed for the host. */
export const enum Log {
  None,
  /** Key-ons, and those that give a setting a new value. */
  Changes,
  AllWrites,
}


@unmanaged
class Mode {
  product: Product;
  log: Log;
  /** When off, every unit is stepped in lockstep with the CPU, as the reference for tests. */
  shortcuts: bool;
  /** A bit for each voice that is left out of the mix and the echo. */
  mutedVoices: i32;
  /** The CPU has read something that `Product.Nothing` did not compute. */
  missedAudio: bool;


  @inline get makesAudio(): bool {
    return this.product != Product.Nothing;
  }
}

export const mode = changetype<Mode>(memory.data(offsetof<Mode>()));
