import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";

const READABLE_ON_UNIX = { os: 3, attrs: 0o100644 * 0x10000 };

/** A zip of a bundle's files. Its times are fixed, so the same code gives the same bytes. */
export function archiveOf(folder: string): Uint8Array {
  const files = readdirSync(folder).sort();
  const contents = Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file))]));
  return zipSync(contents, { ...READABLE_ON_UNIX, mtime: new Date(1980, 0, 2) });
}
