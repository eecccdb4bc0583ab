import { createHash } from 'node:crypto';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import t from 'tap';
import { parse } from 'yaml';
import { agent } from '../support/agent.ts';
import { elfProgram, scratchFolder } from '../support/tree.ts';

const BINARY = '/usr/local/bin/kubelet-preflight';
const CONFIG = '/etc/kubelet-preflight/config.yaml';
const DOWNLOAD = 'kubelet-preflight-download.service';
const SOURCE = ['--source', 'https://files.example.com/agent'];
const BUILD = elfProgram('aarch64');
const SHA512 = createHash('sha512').update(BUILD).digest('hex');

const cwd = scratchFolder();
function saved(name, content) {
  writeFileSync(join(cwd, name), content.constructor === Object ? JSON.stringify(content) : content);
  return name;
}
saved('arm64', BUILD);

const ignition = (...args) => agent(['ignition', '--binary', 'arm64', ...args], { cwd });
const made = async (...args) => JSON.parse((await ignition(...args)).stdout);
const fileAt = (config, path) => config.storage.files.find((file) => file.path === path);
const unitNamed = (config, name) => config.systemd.units.find((unit) => unit.name === name);
const bytesAt = (config, path) => Buffer.from(fileAt(config, path).contents.source.split(',')[1], 'base64');
const shipped = (path) => readFileSync(new URL(`../../systemd/${path}`, import.meta.url), 'utf8');

const BOOTSTRAP = {
  passwd: { users: [{ name: 'core', sshAuthorizedKeys: ['ssh-ed25519 AAAA'] }] },
  ignition: {
    version: '3.1.0',
    config: { merge: [{ source: 'https://api-int.example.com:22623/config/worker' }], replace: {} },
  },
  storage: { files: [{ path: '/opt/openshift/x', contents: { source: 'data:,x' } }], links: null },
  systemd: {
    units: [{ name: 'kubelet.service', enabled: true, contents: '[Service]\n', dropins: [{ name: '10-a.conf' }] }],
  },
};

t.test('--source names the URL and the hash, ships the units, and warns of a dead URL', async (t) => {
  const { stdout, stderr } = await ignition(...SOURCE);
  const config = JSON.parse(stdout);
  t.equal(config.ignition.version, '3.2.0');
  t.same(fileAt(config, BINARY), {
    path: BINARY,
    mode: 493,
    overwrite: true,
    contents: { source: SOURCE[1], compression: '', verification: { hash: `sha512-${SHA512}` } },
  });
  t.equal(unitNamed(config, 'kubelet-preflight.service').contents, shipped('kubelet-preflight.service'));
  t.same(unitNamed(config, 'kubelet.service'), {
    name: 'kubelet.service',
    dropins: [{ name: 'zz-kubelet-preflight.conf', contents: shipped('kubelet.service.d/zz-kubelet-preflight.conf') }],
  });
  t.notOk(unitNamed(config, DOWNLOAD));
  t.same(parse(`${bytesAt(config, CONFIG)}`), { mode: 'report' });
  t.match(stderr, /aarch64.*dead or its content changes, Ignition stops the first boot/);
  t.notMatch(stderr, 'too big', 'it fits the smallest user data');
  t.equal(fileAt(await made('--source', `${SOURCE[1]}.gz?x=1`), BINARY).contents.compression, 'gzip');
});

t.test('--embed carries the binary, gzipped, with the hash of the unpacked one', async (t) => {
  const config = await made('--embed');
  t.same(gunzipSync(bytesAt(config, BINARY)), BUILD);
  t.match(fileAt(config, BINARY).contents, { compression: 'gzip', verification: { hash: `sha512-${SHA512}` } });
});

t.test('a config too big for user data names the clouds', async (t) => {
  const base = saved('big.ign', { ...BOOTSTRAP, padding: 'x'.repeat(20_000) });
  t.match((await ignition(...SOURCE, '--merge', base)).stderr, /too big for cloud user data on AWS \(16 KiB\)\./);
});

t.test('--config is carried along, and --mode wins over it', async (t) => {
  const settings = async (text, ...args) =>
    `${bytesAt(await made(...SOURCE, '--config', saved('c.yaml', text), ...args), CONFIG)}`;
  const text = '# ours\nmode: report\nskip: [binaries, site-plugin]\n';
  t.equal(await settings(text), text);
  t.match(await settings(text, '--mode', 'enforce'), /^# ours\nmode: enforce\nskip: .*site-plugin/);
  t.same(parse(await settings('\ufeff{"bin_dir": "/b"}\r\n', '--mode', 'enforce')), { bin_dir: '/b', mode: 'enforce' });
  t.same(parse(await settings('---\n', '--mode', 'enforce')), { mode: 'enforce' });
});

t.test('--merge keeps the version and the content, joins kubelet.service, and can be repeated', async (t) => {
  const { stdout } = await ignition(...SOURCE, '--mode', 'enforce', '--merge', saved('b.ign', BOOTSTRAP));
  const config = JSON.parse(stdout);
  t.has(config, BOOTSTRAP);
  const kubelets = config.systemd.units.filter(({ name }) => name === 'kubelet.service');
  t.same(
    kubelets.map(({ dropins }) => dropins.map(({ name }) => name)),
    [['10-a.conf', 'zz-kubelet-preflight.conf']],
  );
  saved('again.ign', stdout);
  t.equal((await ignition(...SOURCE, '--mode', 'enforce', '--merge', 'again.ign')).stdout, stdout);
  t.equal((await ignition(...SOURCE, '--merge', 'again.ign')).stdout, stdout, 'the mode is kept');
  saved('windows.ign', `\ufeff${JSON.stringify(BOOTSTRAP, null, 2).replaceAll('\n', '\r\n')}`);
  t.equal((await ignition(...SOURCE, '--mode', 'enforce', '--merge', 'windows.ign')).stdout, stdout);
});

t.test('merging again by another route leaves nothing of the first', async (t) => {
  const fetched = await made(...SOURCE);
  const downloaded = await made(...SOURCE, '--download-unit', '--merge', saved('1.ign', fetched));
  t.notOk(fileAt(downloaded, BINARY));
  t.ok(unitNamed(downloaded, DOWNLOAD).enabled);
  const back = await made(...SOURCE, '--merge', saved('2.ign', downloaded));
  t.same(back.systemd, fetched.systemd);
  t.same(back.storage.files.toReversed(), fetched.storage.files);
});

t.test("--mode keeps the other settings in a merged config's own file", async (t) => {
  for (const contents of [
    { source: 'data:,bin_dir%3A%20%2Fb' },
    { source: `data:;base64,${gzipSync('bin_dir: /b').toString('base64')}`, compression: 'gzip' },
  ]) {
    const base = saved('own.ign', { ignition: { version: '3.4.0' }, storage: { files: [{ path: CONFIG, contents }] } });
    t.same(parse(`${bytesAt(await made(...SOURCE, '--mode', 'enforce', '--merge', base), CONFIG)}`), {
      bin_dir: '/b',
      mode: 'enforce',
    });
  }
});

t.test('a merged config is written for its owner alone, and may replace its source', async (t) => {
  await ignition(...SOURCE, '--merge', saved('b.ign', BOOTSTRAP), '--output', 'new.ign');
  await ignition(...SOURCE, '--merge', 'b.ign', '--output', 'b.ign');
  t.equal(statSync(join(cwd, 'new.ign')).mode & 0o777, 0o600);
  t.same(readFileSync(join(cwd, 'b.ign')), readFileSync(join(cwd, 'new.ign')));
});

t.test('a MachineConfig holds only inline files, and downloads the binary with a unit', async (t) => {
  const { stdout, stderr } = await ignition(...SOURCE, '--format', 'machineconfig', '--role', 'worker');
  const { spec, ...head } = parse(stdout);
  t.same(head, {
    apiVersion: 'machineconfiguration.openshift.io/v1',
    kind: 'MachineConfig',
    metadata: { name: '99-worker-kubelet-preflight', labels: { 'machineconfiguration.openshift.io/role': 'worker' } },
  });
  t.same(spec.config, await made(...SOURCE, '--download-unit'));
  t.ok(spec.config.storage.files.every(({ contents }) => contents.source.startsWith('data:')));
  t.equal(`${bytesAt(spec.config, '/etc/kubelet-preflight/download.env')}`, `URL="${SOURCE[1]}"\nSHA512=${SHA512}\n`);
  t.match(stderr, /still boots.*\n.*reboots each node of the worker pool/);
});

t.test('--install-dir moves the binary in every unit', async (t) => {
  const { stdout } = await ignition(...SOURCE, '--download-unit', '--install-dir', '/opt/bin/');
  t.notMatch(stdout, BINARY);
  t.match(stdout, 'ExecStart=/opt/bin/kubelet-preflight gate');
});

t.test('what cannot work is refused with its reason, and prints no config', async (t) => {
  const merging = (name, content) => [...SOURCE, '--merge', saved(name, content)];
  const version = '3.2.0';
  for (const [args, reason] of [
    [[], '--source URL or --embed'],
    [[...SOURCE, '--embed'], 'cannot be used with'],
    [['--source', './agent'], 'must be a URL that starts with http://'],
    [['--source', 'tftp://h/agent', '--download-unit'], 'starts with http:// or https://'],
    [['--source', 's3://bucket/agent.gz'], 'cannot unpack a file from S3'],
    [['--source', 'gs://bucket/agent', '--merge', saved('old.ign', BOOTSTRAP)], 'needs Ignition spec 3.2'],
    [['--embed', '--format', 'machineconfig', '--role', 'worker'], 'does not fit a MachineConfig'],
    [[...SOURCE, '--format', 'machineconfig'], 'needs --role'],
    [[...SOURCE, '--role', 'worker'], 'goes with --format machineconfig'],
    [[...SOURCE, '--install-dir', '/my bin'], 'Give an absolute path'],
    [[...SOURCE, '--config', saved('key.yaml', 'mod: enforce')], /key.yaml:1: .*"mode"/],
    [[...SOURCE, '--config', saved('id.yaml', 'skip: [binarys]')], /id.yaml:1: .*"binaries"/],
    [merging('v2.ign', { ignition: { version: '2.2.0' } }), 'spec 2 (2.2.0), and only spec 3'],
    [merging('v4.ign', { ignition: { version: '4.0.0' } }), 'not one of spec 3'],
    [merging('x.bu', 'variant: fcos\nversion: 1.4.0\n'), 'it is a Butane file'],
    [merging('cut.ign', '{"secret": hunter2'), /it is not valid JSON$/],
    [merging('other.json', { kind: 'Pod' }), 'no ignition.version'],
    [merging('deep.ign', `${'['.repeat(9999)}${']'.repeat(9999)}`), 'nested more than 64 levels'],
    [[...SOURCE, '--merge', saved('latin1.ign', Buffer.from('{"a":"é"}', 'latin1'))], 'is not UTF-8'],
    [merging('shape.ign', { ignition: { version }, systemd: { units: [{}] } }), 'systemd.units.0.name is missing'],
    [merging('link.ign', { ignition: { version }, storage: { links: [{ path: BINARY }] } }), 'a link or a folder at'],
    [
      merging('replace.ign', { ignition: { version, config: { replace: { source: 'https://h/x' } } } }),
      'would drop the additions',
    ],
  ]) {
    t.match(await ignition(...args), { exitCode: 2, stdout: /^$/, stderr: reason }, String(reason));
  }
  for (const [content, reason] of [
    [gzipSync(BUILD), 'looks like an archive'],
    [BUILD.subarray(0, 2000), 'is cut short'],
  ]) {
    t.match(await agent(['ignition', '--embed', '--binary', saved('bad', content)], { cwd }), {
      exitCode: 2,
      stderr: reason,
    });
  }
});
