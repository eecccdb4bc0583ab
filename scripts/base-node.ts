// What can be learnt of a Node binary without running it, as it may be for another architecture.
import { readFileSync } from 'node:fs';

/** By ELF machine number. s390x is absent because Node's embedded data cannot be made for another byte order. */
const ARCHITECTURES: Readonly<Record<number, Architecture>> = {
  21: { node: 'ppc64', deb: 'ppc64el', rpm: 'ppc64le', release: 'ppc64le' },
  62: { node: 'x64', deb: 'amd64', rpm: 'x86_64', release: 'amd64' },
  183: { node: 'arm64', deb: 'arm64', rpm: 'aarch64', release: 'arm64' },
};

/** Ends in `:0` in Node itself, and in `:1` once an application is embedded. */
export const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';

/** A distribution's own Node needs libnode: it can run the build and the tests, but another must go into the binary. */
export const DEFAULT_NODE = process.env.PREFLIGHT_BASE_NODE ?? process.execPath;

/** Its name in each place that has one. */
export interface Architecture {
  node: string;
  deb: string;
  rpm: string;
  release: string;
}

export interface BaseNode {
  path: string;
  /** As in `20.20.0`. */
  version: string;
  architecture: Architecture;
  /** The oldest glibc that it runs on. */
  glibc: string;
  needsLibatomic: boolean;
}

export function baseNode(path: string): BaseNode {
  const bytes = readFileSync(path);
  const isElf = bytes.length > 64 && bytes.toString('latin1', 0, 6) === '\x7fELF\x02\x01';
  const architecture = isElf ? ARCHITECTURES[bytes.readUInt16LE(18)] : undefined;
  if (!architecture) throw new Error(`${path} is no Linux program for amd64, arm64 or ppc64le`);
  const version = following(bytes, 'node.js/v', /^\d+\.\d+\.\d+/)[0];
  if (!version || !bytes.includes(`${FUSE}:0`))
    throw new Error(
      `${path} is no self-contained Node 20 or later; name an official build, which needs no libnode, in PREFLIGHT_BASE_NODE`,
    );
  const minors = following(bytes, 'GLIBC_2.', /^\d+/).map(Number);
  if (minors.length === 0) throw new Error(`${path} is not built for glibc; use an official build`);
  const glibc = `2.${Math.max(...minors)}`;
  return { path, version, architecture, glibc, needsLibatomic: bytes.includes('\0libatomic.so.1\0') };
}

/** What matches `pattern` right after each `marker`. */
function following(bytes: Buffer, marker: string, pattern: RegExp): string[] {
  const found: string[] = [];
  for (let at = bytes.indexOf(marker); at !== -1; at = bytes.indexOf(marker, at + 1)) {
    const start = at + marker.length;
    found.push(...(pattern.exec(bytes.toString('latin1', start, start + 20)) ?? []));
  }
  return found;
}
