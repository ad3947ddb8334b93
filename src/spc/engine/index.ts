// The SPC700 and S-DSP; docs/engine.md says how they work.
export { Apu } from './apu.ts';
export { CLOCKS_PER_FRAME, RAM_SIZE, SAMPLE_RATE, STEM_COUNT, VOICE_COUNT } from './kernel.ts';
export { type Snapshot, checkSpc, hasSpcSignature, readSnapshot } from './snapshot.ts';
export { Tracer } from './tracer.ts';
