// A broken node, seen from elsewhere: through a real sosreport, and through a snapshot of the live host.
import { writeFileSync } from 'node:fs';
import t from 'tap';
import { agent } from '../../support/agent.ts';
import { scratchFolder } from '../../support/tree.ts';
import { AGENT, bootContainer } from '../harness/index.ts';

const statuses = ({ checks }) => Object.fromEntries(checks.map(({ id, status }) => [id, status]));
const failures = ({ checks }) => checks.filter(({ status }) => status === 'fail');
const FAULT = 'KUBELET_EXTRA_ARGS=--network-plugin=cni\nHTTPS_PROXY=http://alice:PLANTED@proxy.example.test:3128\n';

t.test("a sosreport gives the node's cause", async (t) => {
  const guest = await bootContainer(t);
  await guest.installAgent();
  await guest.write('/etc/default/kubelet', FAULT);
  await guest.run('systemctl start kubelet');
  await guest.until('journalctl -u kubelet | grep -q "unknown flag"', 120);
  await guest.run('mkdir /srv/sos; sos report --batch --tmp-dir /srv/sos; cd /srv/sos; tar xf sosreport-*.tar.xz', {
    seconds: 900,
  });

  const report = JSON.parse(
    (await guest.attempt(`${AGENT} --root /srv/sos/sosreport-*/ --assume kubelet=1.34.3 --format json`)).stdout,
  );
  t.match(failures(report), [
    {
      id: 'kubelet-flags',
      summary: /--network-plugin/,
      findings: [{ evidence: [{ path: '/etc/default/kubelet', line: 1 }] }],
    },
  ]);
  t.equal(failures(report).length, 1, 'what sos leaves out fails nothing');
  t.equal(statuses(report).binaries, 'unknown');
  t.match(await guest.attempt(`${AGENT} diagnose /srv/sos/sosreport-*/`), {
    exitCode: 1,
    stdout: /^fail\[kubelet-flags\]/m,
  });
});

t.test('a snapshot of a live node gives the same statuses on this machine', async (t) => {
  const guest = await bootContainer(t);
  await guest.installAgent();
  await guest.startNode();
  for (const state of ['healthy', 'broken']) {
    if (state === 'broken') await guest.write('/etc/default/kubelet', FAULT);
    const [path, text] = [`${scratchFolder()}/snapshot.json`, await guest.run(`${AGENT} snapshot`)];
    writeFileSync(path, text);
    t.notMatch(text, 'PLANTED');
    for (const args of [[], ['--assume', 'kubelet=1.23.6']]) {
      const replayed = JSON.parse((await agent(['--snapshot', path, '--format', 'json', ...args])).stdout);
      t.same(statuses(replayed), statuses(await guest.report(...args)), `${state} ${args.join(' ')}`);
    }
  }
});
