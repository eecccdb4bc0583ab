import t from 'tap';
import nodeName from '../../checks/node-name.ts';
import { certificate } from '../support/certificate.ts';
import { flags, judging, kubelet } from '../support/system.ts';

const judged = judging(nodeName);
const named = (name) => judged(flags(`--hostname-override=${name}`));

t.test('names are DNS subdomains', async (t) => {
  for (const name of ['a', '192.0.2.11', 'Node-1.Example.Test']) t.equal((await named(name)).status, 'pass', name);
  for (const name of ['-a', 'a-', 'a..b', 'a.', 'nöde']) t.equal((await named(name)).status, 'fail', name);
});

t.test('the fix offers a valid name', async (t) => {
  const { findings } = await judged({ '/proc/sys/kernel/hostname': 'rack_node1.example.test.\n' });
  t.equal(findings[0].commands[0], 'hostnamectl set-hostname rack-node1.example.test');
});

t.test('an in-tree cloud provider names the node itself', async (t) => {
  t.equal((await judged(flags('--cloud-provider=aws --hostname-override=a_b'), kubelet('1.23.6'))).status, 'skip');
});

t.test('a disk that has not booted has the name that systemd will make of /etc/hostname', async (t) => {
  t.match(await judged({ '/proc': null, '/etc/hostname': '# saved\nrack_node1\r\n' }), { summary: /named racknode1/ });
});

t.test("a name other than the client certificate's cannot act in the cluster", async (t) => {
  const certified = (commonName) => ({
    '/var/lib/kubelet/pki/kubelet-client-1.pem': certificate(200, commonName, 'kubernetes'),
  });
  t.equal((await judged(certified('system:node:node1'))).status, 'pass');
  t.match((await judged(certified('system:node:old'))).findings[0], {
    effect: 'cluster',
    manualCommands: ['hostnamectl set-hostname old'],
  });
});
