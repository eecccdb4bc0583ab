import { gzipSync } from 'node:zlib';
import t from 'tap';
import { parseSnapshot } from '../../src/host/snapshot/format.ts';
import { fileKind } from '../../src/model/file-kind.ts';
import { parseIgnition } from '../../src/provision/ignition/document.ts';

const MACHINE_CONFIG = '# pool\r\n---\r\nkind: "MachineConfig"\r\nspec:\r\n  config:\r\n    ignition: {}\r\n';

t.test('names a file by its start, its kind or its keys', async (t) => {
  for (const [text, kind] of [
    [MACHINE_CONFIG, 'a MachineConfig'],
    ['\uFEFF{"spec":{"config":{"ignition":{}}},"kind":"MachineConfig"}', 'a MachineConfig'],
    ['apiVersion: v1\nkind: Config\n', 'a kubeconfig'],
    ['apiVersion: v1\nbaseDomain: example.test\n', 'an install-config.yaml'],
    ['{"ignition":{"version":"3.2.0"}}', 'an Ignition config'],
    ['{"formatVersion":1,"checks":[]}', 'a report of kubelet-preflight'],
    [gzipSync('{}').toString(), 'a gzip archive'],
    ['{"kind":{"toString":1}}', undefined],
    ['kind: a secret\n', undefined],
  ])
    t.equal(fileKind(text), kind);
});

t.test('--merge and --snapshot say what they were given', async (t) => {
  for (const text of [MACHINE_CONFIG, '{"kind":"MachineConfig"}']) {
    t.throws(() => parseIgnition('x', text), /it is a MachineConfig; .*--format machineconfig/);
    t.throws(() => parseSnapshot('x', text), /x is a MachineConfig, and no snapshot/);
  }
});
