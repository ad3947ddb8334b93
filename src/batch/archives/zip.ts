import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import yauzl from 'yauzl';
import { asBuffer } from '../../core/bytes.ts';
import { InputError } from '../../core/errors.ts';
import { decodeZipName } from '../../core/unlabelled-text.ts';
import { checkExpansion } from './members.ts';
import type { Member, Wants } from './members.ts';

const END_RECORD = 'PK\x05\x06';
const END_RECORD_SIZE = 22;
/** The extra field in which some programs repeat a name as UTF-8. */
const UNICODE_PATH = 0x7075;

const cannotUnpack = (error: unknown) =>
  new InputError(`cannot unpack the ZIP archive: ${(error as Error).message}`);

export async function unpackZip(bytes: Uint8Array, wants: Wants): Promise<Member[]> {
  const { zip, entries } = await listEntries(bytes).catch((error: unknown) => {
    throw cannotUnpack(error);
  });
  const wanted = entries.filter(({ name }) => !name.endsWith('/') && wants(name));
  // The library stops a member that outgrows its stated size, so those sizes can be trusted.
  checkExpansion(wanted.map(({ entry }) => entry.uncompressedSize));

  const members: Member[] = [];
  for (const { name, entry } of wanted) {
    try {
      if (entry.isEncrypted()) throw new Error('it needs a password');
      const member = new Uint8Array(await buffer(await zip.openReadStreamPromise(entry)));
      if (crc32(member) !== entry.crc32) throw new Error('the checksum does not match');
      members.push({ name, bytes: member });
    } catch (error) {
      members.push({ name, error: cannotUnpack(error) });
    }
  }
  return members;
}

async function listEntries(bytes: Uint8Array) {
  // Left to itself the library reads names as code page 437, which garbles Japanese ones.
  const zip = await yauzl.fromBufferPromise(withoutPadding(asBuffer(bytes)), {
    decodeStrings: false,
  });
  const entries = [];
  for await (const entry of zip.eachEntry()) entries.push({ name: nameOf(entry), entry });
  return { zip, entries };
}

/** Old transfers padded a file to whole blocks, which the library takes for damage. */
function withoutPadding(zip: Buffer): Buffer {
  const start = zip.lastIndexOf(END_RECORD);
  const commentStart = start + END_RECORD_SIZE;
  if (start < 0 || commentStart > zip.length) return zip;
  return zip.subarray(0, commentStart + zip.readUInt16LE(commentStart - 2));
}

function nameOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: yauzl.Entry): string {
  const isStated = extraFields.some(({ id }) => id === UNICODE_PATH);
  return (
    (isStated ? undefined : decodeZipName(fileNameRaw)) ??
    yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, true)
  );
}
