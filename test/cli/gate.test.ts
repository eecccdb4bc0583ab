import { existsSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import t from 'tap';
import { shellQuote } from '../../src/model/text.ts';
import { agent, BINARY } from '../support/agent.ts';
import { scratchFolder, writeCase } from '../support/tree.ts';

const [healthy, broken] = ['hosts/kubeadm-containerd-1.7', 'kubelet/network-plugin-flag-on-1-24'];

function node(config) {
  const run = scratchFolder();
  const configFile = `${scratchFolder()}/config.yaml`;
  writeFileSync(configFile, config);
  const path = (name) =>
    name === 'motd' ? `${run}/motd.d/90_kubelet-preflight.motd` : `${run}/kubelet-preflight/${name}`;
  return {
    run,
    configFile,
    path,
    read: (name) => (existsSync(path(name)) ? readFileSync(path(name), 'utf8') : undefined),
    gate: async (spec, ...args) =>
      agent(['gate', ...(await writeCase(spec)).args, '--run-dir', run, '--config', configFile, ...args]),
  };
}

t.test('it reports a broken node, and clears everything once it is fixed', async (t) => {
  const { gate, read, path } = node('mode: enforce\n');
  t.match(await gate(broken), { exitCode: 0, stderr: /"level":"error".*fail.kubelet-flags/ });
  t.equal(read('held'), undefined, 'no kubelet has failed');
  t.match(read('notice'), /^<4>kubelet-preflight, 2.*network-plugin.*the gate would hold/);
  t.match(read('motd'), 'would hold the kubelet at its next start');
  t.same(
    ['', 'report.json', 'motd'].map((name) => statSync(path(name)).mode & 0o777),
    [0o700, 0o600, 0o644],
  );

  t.equal((await gate(broken)).stderr, '', 'the same fault is not logged again');
  t.match(read('notice'), /^<5>/);

  t.match((await gate(healthy)).stderr, 'no check fails');
  t.same(['held', 'notice', 'motd'].map(read), [undefined, undefined, undefined]);
  t.match(JSON.parse(read('report.json')).gate, { held: false, wouldHold: false });
});

t.test('the login message names the program by a path that sudo finds', async (t) => {
  const { gate, read } = node('');
  await gate(broken);
  const program = BINARY.endsWith('/kubelet-preflight') ? shellQuote(realpathSync(BINARY)) : 'kubelet-preflight';
  t.match(read('motd'), `Causes and fixes: sudo ${program}\n`);
});

t.test('report mode is the default, and says what enforce would do', async (t) => {
  const { gate, read } = node('');
  await gate(broken);
  t.equal(read('held'), undefined);
  t.match(read('notice'), /^<4>.*enforce mode would hold the kubelet/);
  t.match(JSON.parse(read('report.json')).gate, { mode: 'report', wouldHold: true, held: false });
});

t.test('a recheck and the early run never hold', async (t) => {
  const { gate, read } = node('mode: enforce\n');
  await gate(broken, '--recheck');
  t.match(read('motd'), 'would hold the kubelet at its next start');
  await gate('okd/incident-no-nameserver', '--early');
  t.match(read('motd'), /before the release image was pulled.*\n {2}fail.api-dns/);
  t.same(['held', 'notice'].map(read), [undefined, undefined]);
});

t.test('the early run does not mind that the pivot has yet to bring the kubelet', async (t) => {
  const { gate, read } = node('');
  await gate('hosts/okd-bootstrap-4.12-first-boot', '--early');
  t.not(JSON.parse(read('report.json')).verdict, 'fail');
});

t.test('a broken config removes the report, and says why', async (t) => {
  const { gate, read, configFile } = node('mode: enforce\n');
  await gate(broken);
  writeFileSync(configFile, 'mode: enforse\n');
  t.equal((await gate(broken)).exitCode, 2);
  t.same(['held', 'report.json'].map(read), [undefined, undefined]);
  t.match(read('notice'), /^<4>.*not held: .*config.yaml:1: mode must be report or enforce/);
});

t.test('a damaged memory is forgotten', async (t) => {
  const { gate, path } = node('');
  await gate(broken);
  for (const damage of ['{"said":', 'null', '{}']) {
    writeFileSync(path('memory.json'), damage);
    t.match(await gate(broken), { exitCode: 0, stderr: 'fail[kubelet-flags]' });
  }
});

t.test('a wrapper that cannot be followed turns a hold into a report', async (t) => {
  const wrapped = {
    base: healthy,
    files: {
      '/usr/local/bin/launch': { mode: '0755', program: 'x86_64' },
      '/etc/systemd/system/kubelet.service.d/50-wrapper.conf':
        '[Service]\nExecStart=\nExecStart=/usr/local/bin/launch\n',
    },
  };
  const { gate, read } = node('mode: enforce\nextra_programs: [absent]\n');
  await gate(healthy);
  t.ok(JSON.parse(read('report.json')).gate.wouldHold);
  await gate(wrapped);
  t.match(JSON.parse(read('report.json')), { verdict: 'fail', gate: { wouldHold: false } });
});

t.test('a bad flag writes nothing', async (t) => {
  const { gate, run } = node('');
  t.equal((await gate(broken, '--early', '--recheck')).exitCode, 2);
  t.same(readdirSync(run), []);
});
