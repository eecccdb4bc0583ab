import type { CommandEntry } from './command.ts';

export const commands: Readonly<Record<string, CommandEntry>> = {
  check: {
    summary: 'say whether this node will start (the default)',
    load: () => import('./check.ts'),
  },
  list: {
    summary: 'list the checks',
    load: () => import('./list.ts'),
  },
  explain: {
    summary: 'describe one check and its fixes',
    load: () => import('./explain.ts'),
  },
  facts: {
    summary: 'print what the kubelet and the runtime will really use',
    load: () => import('./facts.ts'),
  },
  gate: {
    summary: 'check before the kubelet starts, and hold it if so configured',
    load: () => import('./gate.ts'),
  },
  install: {
    summary: 'put the binary and the systemd units in place',
    load: () => import('./install.ts'),
  },
  uninstall: {
    summary: 'remove what install added',
    load: () => import('./uninstall.ts'),
  },
  ignition: {
    summary: 'print an Ignition config or MachineConfig that sets the agent up',
    load: () => import('./ignition.ts'),
  },
  ssh: {
    summary: 'check hosts that have nothing installed',
    load: () => import('./ssh.ts'),
  },
  summary: {
    summary: 'merge JSON reports, grouped by cause',
    load: () => import('./summary.ts'),
  },
  snapshot: {
    summary: 'record what the checks observe, without secrets',
    load: () => import('./snapshot.ts'),
  },
  diagnose: {
    summary: 'name the root causes in a log or a bootstrap bundle',
    load: () => import('./diagnose.ts'),
  },
};
