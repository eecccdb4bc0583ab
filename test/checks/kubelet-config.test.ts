import t from 'tap';
import check from '../../checks/kubelet-config.ts';
import { resultOf } from '../support/inspect.ts';
import { CONFIG, HEADER, NOT_JOINED, node } from '../support/kubelet.ts';

const judged = (spec) => resultOf(check, node(spec));
const whole = (entry) => ({ files: { [CONFIG]: entry } });
const dropIns = (...texts) => ({
  args: '--config-dir=/etc/k.d',
  files: Object.fromEntries(texts.map((text, at) => [`/etc/k.d/${at}.conf`, text])),
});

const refused = {
  'a missing file': [whole(null), /config.yaml does not exist/],
  'an empty file': [whole('# nothing\n'), /is empty/],
  'NUL bytes': [whole('\0\0\0\0'), /NUL bytes/],
  'another kind': [whole(HEADER.replace('KubeletConfiguration', 'Config')), /kind: Config/],
  'another version': [whole(HEADER.replace('v1beta1', 'v1')), /apiVersion: kubelet.config.k8s.io\/v1,/],
  'a comma too many in JSON': [whole('{"kind": "KubeletConfiguration",}'), /not valid JSON/],
  'bad indentation': [{ config: 'maxPods: 3\n port: 4' }, /cannot be parsed/],
  'a template': [{ config: 'maxPods: {{ pods }}' }, /template/],
  'a quoted number': [{ config: 'maxPods: "10"' }, /maxPods .* is the text "10", and must be a whole number/],
  'an unquoted quantity': [
    { config: 'systemReserved: {cpu: 1}' },
    /systemReserved.cpu .* is the number 1, and must be text/,
  ],
  'a duration with no unit': [{ config: 'syncFrequency: 60' }, /duration with a unit/],
  'an empty duration': [{ config: 'syncFrequency:' }, /is empty/],
  'a taint as text': [{ config: 'registerWithTaints: ["a:NoSchedule"]' }, /must be a map/],
  'a value out of range': [{ config: 'port: 70000' }, /port is 70000, and it must be from 1 to 65535/],
  'a value against a default': [
    { config: 'imageGCHighThresholdPercent: 70' },
    /imageGCLowThresholdPercent is 80 by default/,
  ],
  'the same as a flag': [{ args: '--hairpin-mode=veth' }, /--hairpin-mode is veth/],
  'a value that needs a gate': [{ config: 'cpuCFSQuotaPeriod: 50ms' }, /CustomCPUCFSQuotaPeriod is off/],
  'a value that a release dropped': [{ config: 'memorySwap: {swapBehavior: UnlimitedSwap}' }, /LimitedSwap or NoSwap/],
  'a sysctl that has no namespace': [{ config: 'allowedUnsafeSysctls: [net.*, vm.swappiness]' }, /is vm.swappiness/],
  'a missing drop-in folder': [dropIns(), /drop-in directory \/etc\/k.d/],
  'a drop-in with no header': [dropIns('maxPods: 5\n'), /0.conf has no kind/],
  'a key twice in a drop-in': [dropIns(`${HEADER}maxPods: 5\nmaxPods: 6\n`), /sets maxPods twice/],
  'drop-ins while they were alpha': [{ ...dropIns(HEADER), version: '1.29.0' }, /KUBELET_CONFIG_DROPIN_DIR_ALPHA/],
  'a lasting rule, in an unknown version': [{ version: null, config: 'maxPods: -1' }, /0 or more/],
};
for (const [name, [spec, message]] of Object.entries(refused)) {
  t.test(`fails for ${name}`, async (t) => {
    const { findings } = await judged(spec);
    t.match(findings, [{ status: 'fail', effect: 'kubelet', message, fix: String }]);
    t.equal(findings.length, 1);
  });
}

const accepted = {
  'the zeros that kubeadm writes': {
    config:
      'syncFrequency: 0s\nimageMaximumGCAge: 0s\nshutdownGracePeriod: 0s\nmemorySwap: {}\ncrashLoopBackOff: {}\ncontainerRuntimeEndpoint: ""\nlogging: {flushFrequency: 0, verbosity: 0, options: {json: {infoBufferSize: "0"}}}',
  },
  'CRLF and a BOM': whole(`\uFEFF${HEADER}maxPods: 5\n`.replaceAll('\n', '\r\n')),
  'a second document': { config: '---\nkind: KubeProxyConfiguration\n: : [' },
  'a bad value that a flag overrides': { config: 'maxPods: -1', args: '--max-pods=5' },
  'a bad type that a later drop-in overrides': dropIns(`${HEADER}maxPods: x\n`, `${HEADER}maxPods: 5\n`),
  'a drop-in folder that is made first': { ...dropIns(), service: 'ExecStartPre=/bin/mkdir -p /etc/k.d' },
  'parallel pulls with the default that follows them': { config: 'maxParallelImagePulls: 5' },
};
for (const [name, spec] of Object.entries(accepted)) {
  t.test(`passes ${name}`, async (t) => t.equal((await judged(spec)).status, 'pass'));
}

const warned = {
  'a misspelt key': [{ config: 'failSwapon: false' }, /write failSwapOn/],
  "a flag's name as a key": [{ config: 'max-pods: 5' }, /write maxPods/],
  'a key at the wrong depth': [{ config: 'swapBehavior: NoSwap' }, /memorySwap.swapBehavior, as nested keys/],
  'a key that is only a flag': [{ config: 'nodeLabels: {a: b}' }, /pass the flag --node-labels/],
  'a key of a later release, even of the wrong type': [
    { version: '1.30.0', config: 'failCgroupV1: 3' },
    /Remove failCgroupV1/,
  ],
  'a key twice': [{ config: 'cgroupDriver: systemd' }, /Merge/],
  'a drop-in that is not read': [{ args: '--config-dir=/etc/k.d', files: { '/etc/k.d/a.yaml': HEADER } }, /a.conf/],
  'a driver in capitals': [{ args: '--cgroup-driver=Systemd' }, /systemd or cgroupfs/],
  'a rule in a release newer than the tables': [{ version: '1.60.0', config: 'hairpinMode: new' }, /hairpin-veth/],
};
for (const [name, [spec, fix]] of Object.entries(warned)) {
  t.test(`warns of ${name}`, async (t) => t.match(await judged(spec), { status: 'warn', findings: [{ fix }] }));
}

t.test('gives no advice to remove a value that a newer kubelet may take', async (t) => {
  const [{ fix, alternatives = [] }] = (await judged({ version: '1.60.0', config: 'hairpinMode: new' })).findings;
  t.match(fix, /^Update kubelet-preflight/);
  t.same(alternatives, []);
});

t.test('a fault in a file that the unit edits first is unknown', async (t) => {
  t.equal(
    (await judged({ config: 'maxPods: PODS', service: `ExecStartPre=/bin/sed -i s/PODS/5/ ${CONFIG}` })).status,
    'unknown',
  );
});

t.test('a node that has not joined passes', async (t) => {
  t.match(await resultOf(check, NOT_JOINED), { status: 'pass', summary: /not joined/ });
});

t.test('no finding quotes a request header', async (t) => {
  for (const config of [
    'staticPodURLHeader: {X-Id: hush}',
    'staticPodUrlHeader: {X-Id: [hush]}',
    'staticPodURLHeader: {X-Id: [hush}',
  ]) {
    const result = await judged({ config });
    t.not(result.status, 'pass');
    t.notMatch(JSON.stringify(result), 'hush');
  }
});

t.test('thousands of unknown keys give a short report', async (t) => {
  const config = Array.from({ length: 3000 }, (_, at) => `key${at}: 1`).join('\n');
  t.equal((await judged({ config })).findings.length, 50);
});

t.test('a rule that depends on the version is unknown without one', async (t) => {
  t.match(await judged({ version: null, config: 'memorySwap: {swapBehavior: NoSwap}' }), {
    status: 'unknown',
    summary: /--assume/,
  });
});

t.test('in compact JSON the evidence is the key at fault, not the whole line', async (t) => {
  const config = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    staticPodURLHeader: { Id: ['hush'] },
    port: -1,
  };
  t.strictSame((await judged(whole(JSON.stringify(config)))).findings[0].evidence, [
    { path: CONFIG, line: 1, text: '"port": -1' },
  ]);
});

t.test('UTF-16 is read as the kubelet reads it: only after a byte order mark, and never as strict JSON', async (t) => {
  const wide = (text) => Buffer.from(text, 'utf16le');
  const saved = (bytes) => judged(whole({ text: bytes }));
  const json = '{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration",}';
  for (const bytes of [wide(`\uFEFF${HEADER}`), wide(`\uFEFF${HEADER}`).swap16(), wide(`\uFEFF${json}`)])
    t.equal((await saved(bytes)).status, 'pass');
  t.match((await saved(wide(`\uFEFF${HEADER}maxPods: -1\n`))).findings, [{ status: 'fail', evidence: [{ line: 3 }] }]);
  for (const bytes of [wide(HEADER), Buffer.concat([wide(`\uFEFF${HEADER}`), Buffer.from('maxPods: 100\n')])])
    t.match((await saved(bytes)).findings, [{ status: 'fail', fix: /UTF-8/ }]);
});

t.test('a kubelet without a cluster refuses a bad change detection strategy only in old releases', async (t) => {
  const service = 'Environment=KUBELET_KUBECONFIG_ARGS=';
  const on = async (version) =>
    (await judged({ version, service, config: 'configMapAndSecretChangeDetectionStrategy: watch' })).status;
  t.same([await on('1.23.6'), await on('1.30.3')], ['fail', 'pass']);
});

const ranges = {
  'kubelet:65536:7208960': 'pass',
  '998:65536:7208960': 'pass',
  'kubelet:100000:7208960': 'fail',
  'kubelet:65536:65536': 'fail',
  'other:65536:7208960': 'fail',
};
t.test('an account named kubelet needs getsubids only before 1.38', async (t) => {
  const range = 'kubelet:65536:7208960\n';
  const files = { '/etc/passwd': 'kubelet:x:998:998::/:/bin/false\n', '/etc/subuid': range, '/etc/subgid': range };
  t.equal((await resultOf(check, node({ files, version: '1.34.3' }))).status, 'fail');
  t.equal((await resultOf(check, node({ files, version: '1.38.0' }))).status, 'pass');
});

for (const [range, status] of Object.entries(ranges)) {
  t.test(`an account named kubelet with the subordinate ids ${range}`, async (t) => {
    const files = {
      '/etc/passwd': 'kubelet:x:998:998::/:/bin/false\n',
      '/etc/subuid': `${range}\n`,
      '/etc/subgid': `${range}\n`,
      '/usr/bin/getsubids': { program: 'x86_64' },
    };
    t.equal((await resultOf(check, node({ files }))).status, status);
    t.equal((await resultOf(check, node({ files, version: '1.32.0' }))).status, 'pass', 'user namespaces are off');
  });
}
