import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const ZIP_2_0 = 20;
const MADE_ON_UNIX = 0x300;
const DEFLATE = 8;
const FIRST_OF_JANUARY_1980 = 0x21;
const READABLE_FILE = 0o100644 * 0x10000;

/** A zip of a bundle's files. It holds no times, so the same code gives the same bytes. */
export async function archiveOf(folder: string): Promise<Buffer> {
  const entries: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const file of (await readdir(folder)).sort()) {
    const name = Buffer.from(file);
    // Between its header and its length, gzip holds both things that zip needs: the deflated bytes and their CRC.
    const gzip = gzipSync(await readFile(join(folder, file)));
    const [deflated, crc, size] = [gzip.subarray(10, -8), gzip.subarray(-8, -4), gzip.subarray(-4)];
    const format = u16(ZIP_2_0, 0, DEFLATE, 0, FIRST_OF_JANUARY_1980);
    const header = Buffer.concat([format, crc, u32(deflated.length), size, u16(name.length, 0)]);

    const entry = Buffer.concat([u32(0x04034b50), header, name, deflated]);
    entries.push(entry);
    directory.push(
      u32(0x02014b50),
      u16(MADE_ON_UNIX + ZIP_2_0),
      header,
      u16(0, 0, 0),
      u32(READABLE_FILE, offset),
      name,
    );
    offset += entry.length;
  }
  const listing = Buffer.concat(directory);
  const end = [u32(0x06054b50), u16(0, 0, entries.length, entries.length), u32(listing.length, offset), u16(0)];
  return Buffer.concat([...entries, listing, ...end]);
}

const u16 = (...values: number[]): Buffer => Buffer.from(Uint16Array.from(values).buffer);
const u32 = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
