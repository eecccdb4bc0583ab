import t from 'tap';
import check from '../../checks/kubelet-flags.ts';
import { resultOf } from '../support/inspect.ts';
import { EXTRA_ARGS, node, UNIT_DROP_IN } from '../support/kubelet.ts';

const judged = (spec) => resultOf(check, node(spec));
const startedWith = (words) => ({ service: `ExecStart=\nExecStart=/usr/bin/kubelet ${words}` });
const PROVIDERS = '--image-credential-provider-config=/etc/providers.yaml --image-credential-provider-bin-dir=/usr/bin';
const PROVIDER_KEYS =
  'apiVersion: credentialprovider.kubelet.k8s.io/v1, matchImages: [a.test], defaultCacheDuration: 1h';

const refused = {
  'a removed flag': [
    { args: '--network_plugin=cni' },
    /no flag --network_plugin, which was removed in 1.24/,
    /runtime now loads/,
  ],
  'a flag of a later release': [
    { version: '1.30.0', args: '--fail-cgroupv1=false' },
    /came in 1.31/,
    /Remove --fail-cgroupv1/,
  ],
  'a value after a switch': [{ args: '--fail-swap-on false' }, /the word false/, /write --fail-swap-on=false/],
  'a backslash with a space after it': [startedWith('--v=2 \\ '), /the word \\/, /remove the backslash/],
  'a carriage return': [startedWith('--max-pods=5\\r'), /"5\\r"/, /carriage return/],
  'an empty variable in braces': [startedWith('${NONE}'), /the word ""/, /\$NONE without braces/],
  'a comment after the flags': [{ args: '--v=2 # for now' }, /the word #/, /line of its own/],
  'a typographic dash': [{ args: '\u2013v=2' }, /the word/, /two hyphens/],
  'a space in a list': [{ args: '--node-labels=a=b, c=d' }, /the word c=d/, /remove the space/],
  'one dash': [{ args: '-max-pods=5' }, /no flag -max-pods/, /write --max-pods/],
  'a number that is none': [{ args: '--max-pods=ten' }, /ten of --max-pods/, /a whole number/],
  'a variable that is not set': [startedWith('--v=${LEVEL}'), /of --v/, /LEVEL \(not set\)/],
  'a last flag with no value': [{ args: '--node-ip' }, /--node-ip, has no value/, /--node-ip=VALUE/],
  'a taint with no effect': [{ args: '--register-with-taints=a=b' }, /NoSchedule/, /key=value:effect/],
  'Docker after dockershim': [
    { version: '1.24.0', args: '--container-runtime=docker' },
    /must be remote/,
    /cri-dockerd/,
  ],
  'a built-in cloud provider': [{ args: '--cloud-provider=aws' }, /--cloud-provider is aws/, /external/],
  'a provider that its gate disables': [
    { version: '1.29.0', args: '--cloud-provider=gce' },
    /DisableCloudProviders/,
    /external/,
  ],
  'a missing provider config': [{ args: PROVIDERS }, /\/etc\/providers.yaml/, /Install/],
  'a missing provider': [
    { args: PROVIDERS, files: { '/etc/providers.yaml': `providers: [{name: ecr, ${PROVIDER_KEYS}}]` } },
    /\/usr\/bin\/ecr/,
    /Install/,
  ],
};
for (const [name, [spec, message, fix]] of Object.entries(refused)) {
  t.test(`fails for ${name}`, async (t) => {
    const { findings } = await judged(spec);
    t.match(findings, [
      { status: 'fail', effect: 'kubelet', message, fix, evidence: [{ path: spec.args ? EXTRA_ARGS : UNIT_DROP_IN }] },
    ]);
    t.equal(findings.length, 1);
  });
}

const accepted = {
  'values after spaces': { args: '--max-pods 200 -v 2 --fail_swap_on=false' },
  'empty values': { args: '--cloud-provider= --node-ip= --address= --feature-gates=' },
  'the last release of a flag': { version: '1.23.17', args: '--network-plugin=cni --cloud-provider=aws' },
  'a provider with its gate off': {
    version: '1.29.0',
    args: '--cloud-provider=gce --feature-gates=DisableCloudProviders=false',
  },
  'a value that is set at run time': {
    service: `ExecStart=\nExecStart=/bin/sh -c 'exec /usr/bin/kubelet --max-pods=$$(nproc)'`,
  },
  'lasting flags of an unknown version': { version: null },
};
for (const [name, spec] of Object.entries(accepted)) {
  t.test(`passes ${name}`, async (t) => t.equal((await judged(spec)).status, 'pass'));
}

t.test('what the tables cannot settle is no failure', async (t) => {
  t.match(await judged({ args: '--max-pod 5' }), { status: 'warn', findings: [{ fix: /--max-pods/ }] });
  t.match(await judged({ version: '1.60.0' }), { status: 'warn', summary: /newer than/ });
  t.match(await judged({ version: null, args: '--network-plugin=cni' }), { status: 'unknown', summary: /--assume/ });
  t.match(await judged({ args: '--node-ip --v=2' }), { status: 'warn', findings: [{ message: /next flag, --v,/ }] });
});

t.test('on a live host the kubelet settles a doubtful flag, and is given no values', async (t) => {
  const asked = [];
  const program = ({ args }) => {
    asked.push(args.join(' '));
    if (args.length === 1) return { exitCode: 0, stdout: 'Kubernetes v1.34.3', stderr: '' };
    return {
      exitCode: 1,
      stdout: '',
      stderr: `${args[1] === '--typo' ? 'unknown flag' : 'flag needs an argument'}: ${args[1]}`,
    };
  };
  const { findings } = await judged({
    version: null,
    args: '--vendor=1 --cloud-config=a --typo=2',
    probes: { program },
  });
  t.strictSame(
    findings.map(({ status, summary }) => `${status}: ${summary}`),
    ['fail: unknown flag --typo'],
  );
  t.strictSame(
    asked.filter((line) => line.startsWith('--version ')),
    ['--version --vendor', '--version --cloud-config', '--version --typo'],
  );
});

t.test('lists every removed flag, and what becomes of its file', async (t) => {
  const files = {
    '/var/lib/kubelet/kubeadm-flags.env': 'KUBELET_KUBEADM_ARGS="--pod-infra-container-image=pause:3.9"\n',
  };
  t.match((await judged({ version: '1.35.0', args: '--cloud-config=/a', files, probes: {} })).findings, [
    { summary: 'removed flag --pod-infra-container-image' },
    {
      summary: 'removed flag --cloud-config',
      commands: [`sed -i --follow-symlinks '1s|--cloud-config=/a||' ${EXTRA_ARGS}`],
    },
  ]);
  t.match((await resultOf(check, 'kubelet/logtostderr-flag-on-1-26')).findings, [
    { permanent: /kubelet_custom_flags in the kubespray inventory\.$/ },
  ]);
});

const withProvider = (keys, program, version) =>
  judged({
    version,
    args: PROVIDERS,
    files: { '/etc/providers.yaml': `providers:\n- {name: ecr, ${keys}}\n`, '/usr/bin/ecr': program },
  });

t.test('judges what a credential provider lacks', async (t) => {
  const [good, plain] = [{ program: 'x86_64' }, { program: 'x86_64', mode: '0644' }];
  t.equal((await withProvider(PROVIDER_KEYS, good)).status, 'pass');
  t.match(await withProvider(PROVIDER_KEYS.replace('1h', '60'), good), {
    status: 'fail',
    summary: /defaultCacheDuration/,
  });
  t.equal((await withProvider(PROVIDER_KEYS, plain)).status, 'fail');
  t.equal((await withProvider(PROVIDER_KEYS, plain, '1.30.3')).status, 'fail');
  t.equal((await withProvider(PROVIDER_KEYS, plain, '1.29.0')).status, 'warn');
  t.equal((await withProvider(PROVIDER_KEYS, { program: 'aarch64' })).status, 'warn');
});

t.test('gives no advice to remove a flag that a newer kubelet may have', async (t) => {
  const { findings } = await judged({ version: '1.99.0', args: '--brand-new=1' });
  t.same(
    findings.map(({ cause, status }) => cause ?? status),
    ['kubelet-newer-than-agent', 'skip'],
  );
});
