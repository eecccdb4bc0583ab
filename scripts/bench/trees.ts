import { modelledHost } from '../modelled-host.ts';
import { BINARY, printTable, sideBySide } from './measure.ts';

type Files = Record<string, string | { append: string }>;

async function checkOf(base: string, files: Files = {}): Promise<string[]> {
  return [BINARY, ...(await modelledHost({ base, files })).args];
}

export async function benchTrees(): Promise<void> {
  const commands = {
    'Empty Node start': [process.execPath, '-e', ''],
    'Only loading the agent': [BINARY, '--version'],
    'kubeadm and containerd': await checkOf('kubeadm-containerd-1.7'),
    'OKD worker': await checkOf('okd-worker-4.14'),
    'OKD bootstrap': await checkOf('okd-bootstrap-4.12'),
  };
  printTable('Checking a tree', sideBySide(commands, 41));
}

export async function benchLargeNodes(): Promise<void> {
  const commands: Record<string, string[]> = {};
  for (const scale of [0, 1, 10, 20]) {
    const files = bulk(scale);
    const bytes = Object.values(files).reduce(
      (sum, file) => sum + (typeof file === 'string' ? file : file.append).length,
      0,
    );
    const label = `${2000 * scale} more mounts, ${50 * scale} drop-ins, ${10_000 * scale} sockets (${(bytes / 1e6).toFixed(1)} MB)`;
    commands[label] = await checkOf('kubeadm-containerd-1.7', files);
  }
  printTable('Larger nodes', sideBySide(commands, 11));
}

function bulk(scale: number): Files {
  const lines = (count: number, line: (index: number) => string): { append: string } => ({
    append: Array.from({ length: count * scale }, (_, index) => `${line(index)}\n`).join(''),
  });
  const hex = (value: number, digits: number): string => value.toString(16).toUpperCase().padStart(digits, '0');
  const dropIns = Array.from({ length: 50 * scale }, (_, index) => [
    `/etc/systemd/system/kubelet.service.d/50-site-${index}.conf`,
    `[Service]\nEnvironment="SITE_${index}=value"\n`,
  ]);
  return {
    '/proc/mounts': lines(
      2000,
      (index) =>
        `tmpfs /var/lib/kubelet/pods/${hex(index, 36).toLowerCase()}/volumes/kubernetes.io~projected/access tmpfs rw,relatime 0 0`,
    ),
    '/proc/net/tcp': lines(10_000, (index) =>
      `${index + 1}: 0B0200C0:${hex(32_768 + (index % 28_000), 4)} ${hex(index, 8)}:01BB 01 00000000:00000000 00:00000000 00000000     0        0 ${index + 50_000} 1 0000000000000000 20 4 30 10 -1`.padEnd(
        149,
      ),
    ),
    ...Object.fromEntries(dropIns),
  };
}
