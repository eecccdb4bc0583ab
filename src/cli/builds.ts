import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { isSea } from 'node:sea';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { diskFiles } from '../host/disk.ts';
import { programHeader } from '../host/program-header.ts';
import type { Build } from '../model/build.ts';
import { CannotLook, UsageError } from '../model/errors.ts';
import { readInput } from './input.ts';

const BINARY_BYTES = 256 * 1024 * 1024;

/** The path of the running binary. Under a plain Node there is none. */
function ownBinary(): string | undefined {
  return isSea() ? process.execPath : undefined;
}

export function loadBuild(path = ownBinary()): Build {
  if (path === undefined) throw new UsageError('this is not the self-contained binary, so name one with --binary');
  const bytes = readInput(path, BINARY_BYTES);
  const header = programHeader.compute(diskFiles(''), resolve(path));
  if (header.format !== 'elf') {
    const kind = header.format === 'script' ? 'a script' : header.looksLike;
    throw new UsageError(
      `${path} is not a Linux build of the agent: it looks like ${bytes.length > 0 ? kind : 'an empty file'}`,
    );
  }
  if (bytes.length < header.leastSize) throw new UsageError(`${path} is cut short: download it again`);
  const digests = new Map<string, string>();
  let packed: Promise<Buffer> | undefined;
  return {
    architecture: header.architecture,
    bytes,
    digest(algorithm) {
      const digest = digests.get(algorithm) ?? createHash(algorithm).update(bytes).digest('hex');
      digests.set(algorithm, digest);
      return digest;
    },
    gzipped() {
      packed ??= promisify(gzip)(bytes, { level: 4, chunkSize: 1024 * 1024 });
      return packed;
    },
  };
}

/** One build for each architecture: those that were named, and the running one unless they replace it. */
export function loadBuilds(paths: readonly string[]): Build[] {
  const builds = new Map<string, Build>();
  for (const path of new Set(paths)) {
    const build = loadBuild(path);
    if (builds.has(build.architecture))
      throw new UsageError(`${path} is a second build for ${build.architecture}; name only one`);
    builds.set(build.architecture, build);
  }
  const own = builds.size === 0 || ownBinary() ? loadBuild() : undefined;
  return [...builds.values(), ...(own && !builds.has(own.architecture) ? [own] : [])];
}

/** A binary that cannot run would leave the gate open at every start. The shell shows what the host below `root` runs. */
export function requireFit({ architecture }: Build, root: string): void {
  const wanted = shellArchitecture(root) ?? architecture;
  if (wanted !== architecture)
    throw new UsageError(
      `the host runs ${wanted} programs, and this build is for ${architecture}: name one for it with --binary`,
    );
}

function shellArchitecture(root: string): string | undefined {
  const files = diskFiles(root);
  try {
    const header = files.stat('/bin/sh').type === 'file' ? programHeader.compute(files, '/bin/sh') : undefined;
    return header?.format === 'elf' ? header.architecture : undefined;
  } catch (error) {
    if (error instanceof CannotLook) return undefined;
    throw error;
  }
}
