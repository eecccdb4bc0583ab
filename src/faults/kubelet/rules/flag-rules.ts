import type { Taint } from '../../../facts/kubelet/syntax/names.ts';
import { CLOUD_PROVIDERS } from '../../../facts/kubelet/tables/choices.ts';
import { certainIn, NO_RELEASE } from '../../../facts/kubelet/tables/releases.ts';
import { lasts, needsGate, oneOf, onlyForTextLogs, type Rule } from './rule.ts';

const USE_EXTERNAL = "Use --cloud-provider=external with your cloud's controller manager, or remove the flag.";

/** What only flags can get wrong. */
export const FLAG_RULES: readonly Rule[] = [
  {
    ...oneOf('--container-runtime', ['docker', 'remote']),
    before: '1.24',
    fix: 'Use --container-runtime=remote, and name the socket with --container-runtime-endpoint.',
  },
  {
    ...oneOf('--container-runtime', ['remote']),
    since: '1.24',
    before: '1.27',
    fix: 'Remove the flag, and name the socket of containerd, CRI-O or cri-dockerd with --container-runtime-endpoint.',
  },
  {
    key: '--cloud-provider',
    since: '1.15',
    must: 'be external or empty, since this release has no such built-in provider',
    fix: USE_EXTERNAL,
    holds: (name: string, { version }) =>
      ['', 'external'].includes(name) || certainIn(CLOUD_PROVIDERS.get(name) ?? NO_RELEASE, version),
  },
  {
    key: '--cloud-provider',
    since: '1.22',
    before: '1.31',
    must: 'be external or empty while the feature gate DisableCloudProviders is on',
    fix: USE_EXTERNAL,
    holds: (name: string, { gate, version, openshift }) =>
      openshift ||
      !gate('DisableCloudProviders')?.value ||
      !certainIn(CLOUD_PROVIDERS.get(name) ?? NO_RELEASE, version),
  },
  { ...needsGate('--dynamic-config-dir', 'DynamicKubeletConfig', () => true), before: '1.24' },
  {
    key: '--exit-on-lock-contention',
    must: 'come with --lock-file',
    holds: (on: boolean, { flag }) => !on || Boolean(flag('lock-file')?.value),
  },
  {
    key: '--register-with-taints',
    since: '1.23',
    whole: true,
    must: 'not give one key the same effect twice',
    holds: (taints: Taint[]) => new Set(taints.map(({ key, effect }) => `${key}:${effect}`)).size === taints.length,
  },
  { ...onlyForTextLogs('--vmodule'), since: '1.23' },
  { key: '--root-dir', must: 'name a directory', holds: (path: string) => path !== '' },
  { ...lasts('--log-flush-frequency', 'be more than zero', (ms) => ms > 0), since: '1.24' },
  ...['--help', '--version'].map((key) => ({
    key,
    must: 'not be there, since the kubelet then only prints text',
    fix: 'Remove it.',
    holds: (value: unknown) => value !== true && value !== 'raw',
  })),
];
