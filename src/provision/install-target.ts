import type { Stats } from 'node:fs';
import { chmodSync, mkdirSync, readFileSync, readlinkSync, renameSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { posix } from 'node:path';
import { writeAtomically } from '../atomic-write.ts';
import { codeOf, UsageError } from '../model/errors.ts';
import type { ChosenDeployment } from '../model/report.ts';

/** Follows links inside the target, but the last one only if `followLast`. Without `stats`, nothing is there. */
export type Resolve = (path: string, followLast: boolean) => { realPath: string; stats?: Stats };

/** Where the host's files lie on this machine. */
interface Tree {
  /** Empty for this machine. */
  root: string;
  locate(realPath: string): string;
  deployment?: ChosenDeployment;
}

/** The files of the machine or tree that is installed to. Paths are the host's own, and no link leads out of it. */
export class Target {
  /** The folders that this object has made, parents first. */
  readonly madeFolders: string[] = [];

  constructor(
    readonly tree: Tree,
    readonly resolve: Resolve,
  ) {}

  /** Where the host's `path` lies on this machine. */
  local(path: string, followLast = false): string {
    return this.tree.locate(this.resolve(path, followLast).realPath);
  }

  /** A link counts, wherever it leads. */
  entry(path: string): Stats | undefined {
    return this.resolve(path, false).stats;
  }

  read(path: string): Buffer | undefined {
    return this.resolve(path, true).stats?.isFile() ? readFileSync(this.local(path, true)) : undefined;
  }

  linkTarget(path: string): string | undefined {
    return this.entry(path)?.isSymbolicLink() ? readlinkSync(this.local(path)) : undefined;
  }

  /** Returns whether anything changed. A link at `path` is replaced, not written through. */
  write(path: string, content: string | Buffer, mode: number): boolean {
    const stats = this.entry(path);
    if (stats?.isFile() && (stats.mode & 0o7777) === mode && this.read(path)?.equals(Buffer.from(content)))
      return false;
    this.#requireWritable(path);
    this.#makeFolder(posix.dirname(path));
    writeAtomically(this.local(path), content, mode);
    return true;
  }

  link(path: string, target: string): boolean {
    if (this.linkTarget(path) === target) return false;
    this.#makeFolder(posix.dirname(path));
    const draft = `${this.local(path)}.${process.pid}`;
    symlinkSync(target, draft);
    renameSync(draft, this.local(path));
    return true;
  }

  remove(path: string): boolean {
    if (!this.entry(path)) return false;
    rmSync(this.local(path));
    return true;
  }

  removeIfEmpty(folder: string): boolean {
    if (!this.entry(folder)?.isDirectory()) return false;
    try {
      rmdirSync(this.local(folder));
      return true;
    } catch (error) {
      if (['ENOTEMPTY', 'EBUSY'].includes(codeOf(error) ?? '')) return false;
      throw error;
    }
  }

  /** The rest of a deployment is the image's. composefs hides what is written there, and an update drops it. */
  #requireWritable(path: string): void {
    if (this.tree.deployment && !/^\/(?:etc|var)\//.test(this.resolve(path, false).realPath))
      throw Object.assign(new Error(`${path} is part of the read-only image`), { code: 'EROFS' });
  }

  /** One name at a time: a link may lead to a folder that is yet to be made, as /usr/local does in a CoreOS image. */
  #makeFolder(path: string, linksLeft = 40): void {
    const { realPath, stats } = this.resolve(path, true);
    if (stats?.isDirectory()) return;
    if (stats || linksLeft === 0) throw new UsageError(`${path} is no folder`);
    if (realPath !== path) {
      this.#makeFolder(realPath, linksLeft - 1);
      return;
    }
    this.#makeFolder(posix.dirname(path), linksLeft);
    mkdirSync(this.tree.locate(path));
    chmodSync(this.tree.locate(path), 0o755);
    this.madeFolders.push(path);
  }
}
