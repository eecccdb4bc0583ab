import t from 'tap';
import check from '../../checks/checkpoints.ts';
import { resultOf } from '../support/inspect.ts';
import { node } from '../support/kubelet.ts';

const CPU = '/var/lib/kubelet/cpu_manager_state';
const MEMORY = '/var/lib/kubelet/memory_manager_state';
const NO_POLICY = '{"policyName":"none","defaultCpuSet":"","checksum":1353318690}';
const STATIC = 'cpuManagerPolicy: static\nreservedSystemCPUs: "0"';
const STRICT = `${STATIC}\ncpuManagerPolicyOptions: {strict-cpu-reservation: "true"}`;

const cpus = (config, defaultCpuSet, own) => ({
  config,
  files: { [CPU]: JSON.stringify({ policyName: 'static', defaultCpuSet, entries: own && { pod: { app: own } } }) },
});
const memory = (limit) => ({
  config: `memoryManagerPolicy: Static\nreservedMemory: [{numaNode: 0, limits: {memory: ${limit}}}]`,
  files: {
    [MEMORY]: JSON.stringify({
      policyName: 'Static',
      machineState: { 0: { memoryMap: { memory: { systemReserved: 2 ** 30 } } } },
    }),
  },
});

const refused = {
  'an empty file': [{ files: { [CPU]: '' } }, /is empty/],
  'a file cut short': [{ files: { [MEMORY]: '{"policyName":"No' } }, /not a whole JSON object/],
  'a damaged record of resized pods': [{ files: { '/var/lib/kubelet/allocated_pods_state': '\0\0' } }, /NUL bytes/],
  'another policy': [{ config: STATIC, files: { [CPU]: NO_POLICY } }, /policy none, and cpuManagerPolicy is static/],
  'a policy edited by hand': [{ config: STATIC, files: { [CPU]: NO_POLICY.replace('none', 'static') } }, /checksum/],
  'fewer CPUs': [cpus(STATIC, '0-7'), /CPUs 0-7, and 0-3 are online/],
  'more CPUs': [cpus(STATIC, '0-1'), /CPUs 0-1, and 0-3 are online/],
  'a reserved CPU that a container holds': [cpus(STATIC, '1-3', '0'), /gives CPU 0 to a container/],
  'newly strict reservation': [cpus(STRICT, '0-3'), /strict-cpu-reservation/],
  'other reserved memory': [memory('2Gi'), /reserves 1 GiB on NUMA node 0/],
  'another root folder': [
    { args: '--root-dir=/data', files: { '/data/cpu_manager_state': '' } },
    /\/data\/cpu_manager_state/,
  ],
};
for (const [name, [spec, message]] of Object.entries(refused)) {
  t.test(`fails for ${name}`, async (t) => {
    t.match(await resultOf(check, node(spec)), {
      status: 'fail',
      findings: [{ effect: 'kubelet', message, commands: [/^mv .*\.old$/], safety: 'disruptive' }],
    });
  });
}

const accepted = {
  'no checkpoint': {},
  'the default checkpoint': { files: { [CPU]: NO_POLICY } },
  'the checkpoint of an old release': { files: { [CPU]: NO_POLICY.replace('1353318690', '3242152201') } },
  'CPUs that containers hold': cpus(STATIC, '0,3', '1-2'),
  'strict reservation': cpus(STRICT, '1-3'),
  'the same reserved memory': memory('1024Mi'),
  'a file that is removed first': { service: `ExecStartPre=/bin/rm -f ${CPU}`, files: { [CPU]: '' } },
  'a file that this release does not read': { version: '1.20.0', files: { [MEMORY]: '' } },
  'a file under a root folder that is not in use': { args: '--root-dir=/data', files: { [CPU]: '' } },
};
for (const [name, spec] of Object.entries(accepted)) {
  t.test(`passes ${name}`, async (t) => t.equal((await resultOf(check, node(spec))).status, 'pass'));
}
