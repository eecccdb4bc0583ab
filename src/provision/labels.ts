import { existsSync } from 'node:fs';
import type { Target } from './install-target.ts';

/** The command that gives `paths` their SELinux labels, where the target uses any. Without them systemd refuses the files. */
export function labellingCommand(target: Target, paths: readonly string[]): [string, ...string[]] | undefined {
  const local = paths.map((path) => target.local(path));
  if (target.root === '') return existsSync('/sys/fs/selinux/enforce') ? ['restorecon', ...local] : undefined;
  const config = target.read('/etc/selinux/config')?.toString() ?? '';
  const policy = /^SELINUXTYPE=["']?([\w-]+)/m.exec(config)?.[1];
  const contexts = `/etc/selinux/${policy}/contexts/files/file_contexts`;
  if (/^SELINUX=["']?disabled/m.test(config) || !target.entry(contexts)) return undefined;
  return ['setfiles', '-r', target.root, target.local(contexts, true), ...local];
}
