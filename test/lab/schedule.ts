// Runs the lab's test files, each in a process of its own. A file that no list here names runs alone: those that
// measure a delay or boot many guests must.
import pLimit from 'p-limit';
import { Tally } from '../support/runner/tally.ts';

const EMULATED = ['selinux/enforcing', 'core'];

/** One guest at a time, which mostly waits. So they take little from an emulated machine. */
const LIGHT = [
  'journal',
  'trial/trial',
  'host',
  'api-dns',
  'agent/bad-hosts',
  'diagnose/diagnose',
  'readers/systemd',
  'runtime/health',
  'gate/labels',
  'fixes',
  'okd',
];

/** Each keeps about one core busy, and measures no delay. Longest first. */
const PAIRED = [
  'fleet/ansible',
  'fleet/ignition',
  'kubelet/validation',
  'gate/packages',
  'agent/offline',
  'ostree',
  'fleet/ssh',
  'trial/drivers',
  'runtime/dockerd',
  'runtime/containerd-config',
  'kubelet/start',
  'fleet/formats',
  'install-config',
];

const files = process.argv.slice(2);
const [emulated, light, paired] = [EMULATED, LIGHT, PAIRED].map((names) =>
  names.map((name) => `test/lab/${name}.test.ts`).filter((file) => files.includes(file)),
);
const alone = files.filter((file) => ![...emulated, ...light, ...paired].includes(file));

const tally = new Tally({ showsPasses: true });
function run(some: string[], atOnce: number) {
  const limit = pLimit(atOnce);
  return Promise.all(some.map((file) => limit(() => tally.run(file, ['--import', 'tsx', file], 3600))));
}

await run(alone, 1);
await run(paired, 2);
await Promise.all([run(emulated, 1), run(light, 1)]);
tally.close();
