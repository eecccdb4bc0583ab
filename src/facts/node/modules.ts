import { type Digest, exists, type Host, ifCaptured } from '../../host/host.ts';
import { kernelFile, optionalLines } from '../system/kernel-files.ts';
import { dropInFiles } from '../systemd/unit.ts';

export function kernelRelease(host: Host): string {
  return kernelFile(host, '/proc/sys/kernel/osrelease').trim();
}

const moduleListed: Digest<{ list: string; name: string }, boolean> = {
  id: 'module-listed',
  compute: (files, { list, name }) => new RegExp(`(?:^|/)${name}(?: |\\.ko)`, 'm').test(files.read(list).text ?? ''),
};

/** Loaded as a module, rather than built in. */
export function isLoaded(host: Host, name: string): boolean {
  return host.digest(moduleListed, { list: '/proc/modules', name });
}

/** Whether the running kernel has the module on disk or built in. Undefined where no kernel's modules can be seen. */
export function isInstalled(host: Host, name: string): boolean | undefined {
  const directory = `/lib/modules/${kernelRelease(host)}`;
  // An upgrade may have removed the directory of the running kernel. A copy of the host may just lack it.
  if (!ifCaptured(() => exists(host, `${directory}/modules.dep`))) {
    return host.live && host.list('/lib/modules').length > 0 ? false : undefined;
  }
  return ['modules.builtin', 'modules.dep'].some((file) =>
    host.digest(moduleListed, { list: `${directory}/${file}`, name }),
  );
}

const BOOT_DIRECTORIES = ['/etc', '/run', '/usr/local/lib', '/usr/lib', '/lib'].map(
  (prefix) => `${prefix}/modules-load.d`,
);

export function loadsAtBoot(host: Host, name: string): boolean {
  return ['/etc/modules', '/proc/cmdline', ...dropInFiles(host, BOOT_DIRECTORIES)]
    .flatMap((path) => optionalLines(host, path))
    .some(({ text }) => text.replaceAll('-', '_').includes(name));
}
