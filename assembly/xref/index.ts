// The cross-reference kernel. `Exports` in src/emevd/analysis/xref/kernel.ts describes it.
export { allocate, keepAllocated, releaseJob, releaseKept } from '../emevd/host';
export { findUses, foundCount } from './search';
