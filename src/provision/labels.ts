import { existsSync } from 'node:fs';
import type { Target } from './install-target.ts';

/** The commands that give `paths` their SELinux labels, where the target uses any. Without them systemd refuses the files. */
export function labellingCommands(target: Target, paths: readonly string[]): [string, ...string[]][] {
  const local = (some: readonly string[]): string[] => some.map((path) => target.local(path));
  if (target.tree.root === '') return existsSync('/sys/fs/selinux/enforce') ? [['restorecon', ...local(paths)]] : [];
  const config = target.read('/etc/selinux/config')?.toString() ?? '';
  const policy = /^SELINUXTYPE=["']?([\w-]+)/m.exec(config)?.[1];
  const contexts = `/etc/selinux/${policy}/contexts/files/file_contexts`;
  if (/^SELINUX=["']?disabled/m.test(config) || !target.entry(contexts)) return [];
  // On an OSTree disk /var lies outside the deployment, so its files have another prefix to take off.
  const prefixOf = (path: string): string => target.local(path).slice(0, -target.resolve(path, false).realPath.length);
  return [...new Set(paths.map(prefixOf))].map((prefix) => [
    'setfiles',
    '-r',
    prefix,
    target.local(contexts, true),
    ...local(paths.filter((path) => prefixOf(path) === prefix)),
  ]);
}
