// Inside the program a chunk is only valid until the next is asked for, which saves a copy of
// all output. The public calls pass through one of these, so users may keep what they get.
import { asBuffer } from '../core/bytes.ts';
import { fromNdjson, TEXT_PIECE_SIZE } from '../core/output.ts';

type Chunks = AsyncIterable<Uint8Array>;

export async function* copiesOf(chunks: Chunks): AsyncGenerator<Uint8Array, void, void> {
  for await (const chunk of chunks) yield new Uint8Array(chunk);
}

/** Each chunk must end at the end of a line. */
export async function* textOf(chunks: Chunks): AsyncGenerator<string, void, void> {
  for await (const chunk of chunks) yield asBuffer(chunk).toString();
}

export async function* recordsOf<Record>(chunks: Chunks): AsyncGenerator<Record, void, void> {
  for await (const chunk of chunks) {
    const lines = asBuffer(chunk);
    for (let at = 0; at < lines.length;) {
      const end = lines.indexOf('\n', at + TEXT_PIECE_SIZE) + 1 || lines.length;
      for (const record of fromNdjson<Record>(lines.subarray(at, end))) yield record;
      at = end;
    }
  }
}
