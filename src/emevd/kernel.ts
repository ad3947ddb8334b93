// This thread's instance of assembly/emevd. It holds one job at a time, so nothing may await
// between starting a job and taking its results.
import { InputError } from '../core/errors.ts';
import { instantiateKernel } from '../wasm/kernels.ts';

interface Exports {
  /** From the loader. */
  __getString(address: number): string;
  releaseJob(): void;
  releaseKept(): void;
  allocate(size: number): number;
  decodeLzb16(tokens: number, size: number, output: number, outputSize: number, at: number): void;
  scanScript(script: number, size: number): void;
  summaryAddress(): number;
  useCatalog(entries: number, count: number): void;
  startDump(name: number, nameSize: number, fields: number, fieldsSize: number): number;
  dumpSlice(): number;
  countRaw(): number;
}

export type Kernel = Exports & { readonly memory: WebAssembly.Memory };

let instance: Kernel | undefined;

/** The kernel, with the memory of its last job released. */
export function startJob(): Kernel {
  instance ??= instantiateKernel<Exports>('emevd', { host: { refuse } });
  instance.releaseJob();
  return instance;
}

function refuse(reason: number, offset: number): never {
  throw new InputError((instance as Kernel).__getString(reason), { offset });
}

/** Copies bytes into the kernel's memory, and returns their address. */
export function copyIn(kernel: Pick<Kernel, 'allocate' | 'memory'>, bytes: Uint8Array): number {
  const address = kernel.allocate(bytes.length);
  new Uint8Array(kernel.memory.buffer).set(bytes, address);
  return address;
}
