// The host as it would be after some steps, without changing it.
import { posix } from 'node:path';
import type { Entry, FileText, Host, Missing } from '../host/host.ts';
import { answerKey } from '../host/remembering.ts';
import { CannotLook } from '../model/errors.ts';
import type { Step } from '../model/fix.ts';
import { editedText } from './edit-text.ts';
import { isEdit } from './order.ts';
import { executable } from './shell.ts';
import type { WatchedHost } from './watched.ts';

type Change = { text: string } | { mode: number } | { target: string } | 'directory' | 'gone';

const UNITS = '/etc/systemd/system';
const MOST_LINKS = 40;

/** Undefined where an edit would miss its mark. What `run` steps and processes would do is not shown. */
export function draftOf(host: WatchedHost, steps: readonly Step[]): Host | undefined {
  const changes = new Map<string, Change>();
  const draft = changedHost(host, changes);
  const entryAt = (path: string): string => posix.join(draft.stat(posix.dirname(path)).realPath, posix.basename(path));
  const makeDirectory = (path: string): void => {
    const { type, realPath } = draft.stat(path);
    if (type !== 'missing') return;
    makeDirectory(posix.dirname(realPath));
    changes.set(realPath, 'directory');
  };
  for (const step of steps) {
    if (isEdit(step)) {
      const { type, realPath } = draft.stat(step.path);
      if (type === 'file' && !changes.has(realPath) && !host.filesRead.has(step.path)) continue;
      const text = editedText(type === 'missing' ? undefined : draft.read(step.path).text, step);
      if (text === undefined) return undefined;
      changes.set(realPath, { text });
    } else if (step.do === 'make-directory') makeDirectory(step.path);
    else if (step.do === 'link') changes.set(entryAt(step.path), { target: step.target });
    else if (step.do === 'remove' || step.do === 'move') changes.set(entryAt(step.path), 'gone');
    else if (step.do === 'make-executable') {
      const entry = draft.stat(step.path);
      if (entry.type === 'file') changes.set(entry.realPath, { mode: executable(entry.mode) });
    } else if (step.do === 'unit' && (step.verb === 'mask' || step.verb === 'unmask')) {
      const file = `${UNITS}/${step.unit.includes('.') ? step.unit : `${step.unit}.service`}`;
      changes.set(entryAt(file), step.verb === 'mask' ? { target: '/dev/null' } : 'gone');
    }
  }
  return draft;
}

function changedHost(host: WatchedHost, changes: ReadonlyMap<string, Change>): Host {
  /** The path with the draft's own links followed, and the change that lies there or hides it. */
  function locate(path: string, links = 0): { at: string; change?: Change } {
    const names = path.split('/').filter(Boolean);
    for (const [changed, change] of changes) {
      const index = names.lastIndexOf(posix.basename(changed));
      if (index < 0 || links > MOST_LINKS) continue;
      const parent = `/${names.slice(0, index).join('/')}`;
      if (parent !== posix.dirname(changed) && host.stat(parent).realPath !== posix.dirname(changed)) continue;
      const rest = names.slice(index + 1);
      if (typeof change === 'object' && 'target' in change)
        return locate(posix.resolve(posix.dirname(changed), change.target, ...rest), links + 1);
      if (rest.length === 0) return { at: changed, change };
      if (change === 'gone') return { at: path, change: changes.get(path) ?? 'gone' };
    }
    const { realPath } = host.stat(path);
    return realPath !== path && changes.has(realPath) && links <= MOST_LINKS
      ? locate(realPath, links + 1)
      : { at: path };
  }

  function stat(path: string): Entry | Missing {
    const { at, change } = locate(path);
    if (change === 'gone') return { type: 'missing', realPath: at, problem: 'does not exist' };
    const entry = host.stat(at);
    if (!change) return entry;
    const blank = { realPath: at, mode: 0o755, uid: 0, size: 0, modified: host.now().getTime() };
    if (change === 'directory') return { ...blank, type: 'directory' };
    const file: Entry = entry.type === 'file' ? entry : { ...blank, type: 'file', mode: 0o644 };
    return 'text' in change ? { ...file, size: change.text.length } : { ...file, ...change };
  }

  function read(path: string): FileText {
    const { at, change } = locate(path);
    if (change === 'gone') return { missing: true, problem: 'does not exist' };
    return typeof change === 'object' && 'text' in change ? change : host.read(at);
  }

  function list(path: string): string[] {
    const { at, change } = locate(path);
    const inside = [...changes].filter(([changed]) => posix.dirname(changed) === stat(at).realPath);
    const names = new Set(change ? [] : host.list(at));
    for (const [changed, what] of inside) names[what === 'gone' ? 'delete' : 'add'](posix.basename(changed));
    return [...names].sort();
  }

  return {
    live: host.live,
    now: host.now,
    stat,
    read,
    list,
    readLink(path) {
      const change = changes.get(path);
      return change === undefined
        ? host.readLink(path)
        : typeof change === 'object' && 'target' in change
          ? change.target
          : undefined;
    },
    digest(digest, input) {
      if (typeof input !== 'string' || !input.startsWith('/')) return host.digest(digest, input);
      const { at, change } = locate(input);
      if (change && !(typeof change === 'object' && 'mode' in change)) throw new CannotLook(`${input} is only drafted`);
      return host.digest(digest, at as typeof input);
    },
    // A new question could run a program that only the draft has put in place.
    probe: async ({ id }, input) =>
      (host.probesAnswered.get(answerKey('probe', id, input)) ??
        Promise.reject(new CannotLook('a draft asks nothing new'))) as never,
  };
}
