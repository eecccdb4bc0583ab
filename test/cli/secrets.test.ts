// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { builtInChecks } from '../../checks/index.ts';
import { agent } from '../support/agent.ts';
import { statuses } from '../support/expectation.ts';
import { reportAndReplay } from '../support/inspect.ts';
import { writeCase } from '../support/tree.ts';

const NODE = 'hosts/kubeadm-containerd-1.7';
const DROP_IN = '/etc/systemd/system/kubelet.service.d/20-site.conf';
const HEX = '9f3b2c710d4e5a6b7c8d91zq7';

const variable = (line) => ({ '/etc/default/kubelet': `${line}\n` });
// The removed flag makes the report quote the line.
const flag = (text) => variable(`KUBELET_EXTRA_ARGS=--network-plugin=cni ${text}`);
const unit = (line) => ({ [DROP_IN]: `[Service]\n${line}\n` });
const toml = (table, line) => ({
  '/etc/containerd/config.toml': { append: `[plugins."io.containerd.grpc.v1.cri".registry.${table}]\n  ${line}\n` },
});
const login = (line) => toml('configs."r.example.test".auth', line);
const script = (line) => ({
  ...unit('ExecStart=\nExecStart=/usr/bin/wrap'),
  '/usr/bin/wrap': {
    text: `#!/bin/bash\n${line}\nexec /usr/bin/kubelet --config=/var/lib/kubelet/config.yaml\n`,
    mode: '0755',
  },
});

/** The report and the snapshot, as text. Both must give the same statuses. */
async function outputsOf(t, tree) {
  const { report, replayed, snapshot } = await reportAndReplay(builtInChecks, tree);
  t.same(statuses(replayed.checks), statuses(report.checks), 'hiding changes no status');
  return { report: JSON.stringify(report), snapshot };
}

t.test('a secret where nodes keep such things reaches neither a report nor a snapshot', async (t) => {
  for (const files of [
    flag('--manifest-url-header=X-Auth:Winter24zq7'),
    flag(`--manifest-url=https://pods.example.test/?key=${HEX}`),
    toml('headers', `Authorization = ["Token ${HEX}"]`),
    toml('headers', `x-api-key = ["${HEX}"]`),
    login('password = "${Winter24zq7"'),
    { '/var/lib/kubelet/config.yaml': { append: 'staticPodURLHeader: {X-Auth-Key: ["Winter24zq7"]}\n' } },
    variable(`VAULT_SECRET_ID=${HEX}`),
    variable('PASSWORD_PROXY=Winter24zq7'),
    variable(`TS_AUTHKEY=tskey-auth-${HEX}`),
    variable('OS_PASSWORD=#Winter24zq7'),
    unit('Environment="REGISTRY_PASSWORD=correct horse zq7"'),
    unit(`Environment="HTTPS_PROXY=http://bob:it'szq7@proxy.example.test:3128"`),
    unit('ExecStartPre=-/usr/bin/env docker login -u bob -p Winter24zq7 r.example.test'),
    unit('ExecStartPre=-/usr/bin/env crictl pull --auth Ym9iOndpbnRlcgzq7 r.example.test/pause:3.9'),
    script('PASSWORD="${PASSWORD:-Winter24zq7}"'),
    script('echo Winter24zq7 | podman login -u bob --password-stdin r.example.test'),
    script(`kubeadm join 192.0.2.10:6443 --control-plane --certificate-key ${HEX}${HEX}`),
    script(`curl -H 'Authorization: token ghp_${HEX}' https://git.example.test/`),
    script(`aws configure set aws_secret_access_key ${HEX}`),
    {
      '/proc/cmdline': 'ro netroot=iscsi:bob:Winter24zq7@192.0.2.9::::iqn.2020-01.test.example:a\n',
      '/etc/fstab': '/dev/sda2 none swap sw 0 0\n',
    },
  ]) {
    const { report, snapshot } = await outputsOf(t, await writeCase({ base: NODE, files }));
    t.same(`${report}${snapshot}`.match(/.{0,80}zq7/g), null, JSON.stringify(files).slice(0, 150));
  }
});

t.test('nor does one in a log reach what diagnose prints', async (t) => {
  const input = String.raw`containerd[1]: level=error msg="PullImage failed" error="failed to get sandbox image: proxyconnect tcp: parse \"http://bob:Win/ter24zq7@proxy.example.test:3128\": invalid port"`;
  const { stdout } = await agent(['diagnose', '-', '--format', 'json'], { input });
  t.match(stdout, 'REDACTED@proxy.example.test');
  t.notMatch(stdout, 'zq7');
});

t.test('a fault inside a secret survives in a snapshot, and the secret does not', async (t) => {
  for (const value of ['"ab\\qcd1234"', '987651234', '"cd1234" cd1234']) {
    const { report, snapshot } = await outputsOf(
      t,
      await writeCase({ base: NODE, files: login(`password = ${value}`) }),
    );
    t.equal(statuses(JSON.parse(report).checks)['runtime-config'], 'fail', value);
    t.notMatch(snapshot, /(?:cd|65)1234/);
  }
});

t.test('under a name that the agent does not know, a PIN and a plain word are hidden too', async (t) => {
  const { snapshot } = await outputsOf(t, await writeCase({ base: NODE, files: variable('DOOR=4821\nDOOR2=master') }));
  t.match(snapshot, /"REDACTED\d+=REDACTED\d+\\nREDACTED\d+=REDACTED\d+\\n"/);
});

/** `text` with one more setting that nothing uses, written as its format has it. */
function planted(path, text, name, secret) {
  if (/^\s*\{/.test(text)) return text.replace('{', () => `{"${name}": "${secret}", `);
  if (/cmdline$/.test(path)) return `${text.trim()} ${name}=${secret}\n`;
  const line = [
    [/^#!/, `${name}='${secret}'; logger -t site ${secret}`],
    [/^\[(?:Service|Manager)\]/m, `Environment="${name}=${secret}"`],
    [/^apiVersion:/m, `${name}: "${secret}"`],
    [/^ *\w+ = /m, `${name} = "${secret}"`],
    [/^[A-Z_]+=/m, `${name}="${secret}"`],
    [/ ext4 | xfs /, `//files/share /mnt/share cifs rw,${name}=${secret} 0 0`],
  ].find(([format]) => format.test(text))?.[1];
  const added = `${line ?? ''}\n# ask for ${secret}\n`;
  return text.startsWith('#!') ? text.replace('\n', () => `\n${added}`) : `${text}\n${added}`;
}

t.test('a random secret under a bland name, in every file that is read, is never in the snapshot', async (t) => {
  const secrets = fc.oneof(
    ...[/^[a-z]{8,14}$/, /^[0-9]{8,12}$/, /^[0-9a-f]{32}$/, /^[A-Za-z0-9][\w!+.-]{8,20}[a-z]$/].map((shape) =>
      fc.stringMatching(shape),
    ),
  );
  const hosts = [NODE, 'hosts/kubespray-docker', 'hosts/okd-worker-4.14', 'hosts/okd-bootstrap-4.12'];
  const specs = [...hosts.map((base) => ({ base })), { base: NODE, files: { ...script(''), ...variable('A=b') } }];
  for (const [index, spec] of [...specs, ...specs].entries()) {
    const tree = await writeCase(spec);
    const { snapshot: before } = await reportAndReplay(builtInChecks, tree);
    // The kernel's own figures, and a host's name, have no room for another setting.
    const paths = [...tree.files]
      .filter(
        ([path, { text }]) => text !== undefined && existsSync(tree.root + path) && statSync(tree.root + path).isFile(),
      )
      .map(([path]) => path)
      .filter((path) => !/^\/sys\/|^\/proc\/(?!cmdline|mounts)|hostname$|machine-id$/.test(path));
    const drawn = fc.sample(fc.noBias(secrets), { seed: index, numRuns: paths.length });
    for (const [at, path] of paths.entries()) {
      const text = readFileSync(tree.root + path, 'utf8');
      writeFileSync(tree.root + path, planted(path, text, ['site', 'colour', 'x1'][at % 3], drawn[at]));
    }
    const { snapshot } = await outputsOf(t, tree);
    t.ok(snapshot.length > before.length, `${spec.base}: the snapshot reads what was added to ${paths.length} files`);
    t.same(
      paths.filter((_, at) => snapshot.includes(drawn[at])),
      [],
    );
  }
});
