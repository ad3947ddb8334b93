import { checkSpc } from './engine/index.ts';
import { ID666_END } from './tags/id666.ts';
import { readTags, type SpcTags } from './tags/tags.ts';

export interface SpcFileRecord extends SpcTags {
  readonly type: 'spc.file';
  readonly file: string;
}

/** Reads the tags of an .spc file, of which the header is enough. */
export function readSpcTags(file: Uint8Array): SpcTags {
  checkSpc(file, ID666_END, 'its tags alone need');
  return readTags(file);
}

export function spcFileRecord(file: string, bytes: Uint8Array): SpcFileRecord {
  return { type: 'spc.file', file, ...readSpcTags(bytes) };
}
