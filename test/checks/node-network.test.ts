import t from 'tap';
import nodeNetwork from '../../checks/node-network.ts';
import { resultOf } from '../support/inspect.ts';
import { systemd } from '../support/okd.ts';

const on = (files, more = {}) => resultOf(nodeNetwork, { base: 'okd-worker-4.20', files, ...more });
const hint = (text) => ({ '/etc/default/nodeip-configuration': text });
const profile = (name, mode = '0600') => ({
  [`/etc/NetworkManager/system-connections/${name}`]: { mode, text: '[connection]\nid=ovs-if-br-ex\n' },
});
const state = (name, text = 'interfaces:\n- { name: br-ex, type: ovs-bridge }\n') => ({
  [`/etc/nmstate/openshift/${name}`]: text,
});
const uplink = (file, text) => ({ [`/etc/ovnk/${file}`]: text, '/sys/class/net/ens3': { dir: true } });
const NO_CHOOSER = { '/etc/systemd/system/kubelet-dependencies.target.requires/nodeip-configuration.service': null };

const HOSTS = {
  'an address as the hint': [hint('NODEIP_HINT="192.0.2.0 2001:db8::"\r\n'), 'pass'],
  'an empty hint': [hint('NODEIP_HINT=\n'), 'pass'],
  'a bad hint that a good one hides': [hint('KUBELET_NODEIP_HINT=eth0\nNODEIP_HINT=192.0.2.1\n'), 'pass'],
  'a bad hint that no unit reads': [{ ...hint('NODEIP_HINT=eth0\n'), ...NO_CHOOSER }, 'pass'],
  'a subnet under the older name': [hint('KUBELET_NODEIP_HINT=2001:db8::/64\n'), 'fail', 'node-ip-hint-invalid'],
  'a list with a comma': [hint('NODEIP_HINT=192.0.2.1,2001:db8::1\n'), 'fail', 'node-ip-hint-invalid'],
  'a misspelt hint': [hint('NODE_IP_HINT=192.0.2.1\n'), 'warn', 'node-ip-hint-ignored'],
  'an exported hint': [hint('export NODEIP_HINT=192.0.2.1\n'), 'warn', 'node-ip-hint-ignored'],
  "the script's own profile": [profile('ovs-if-br-ex.nmconnection'), 'pass'],
  'a profile that NetworkManager refuses': [profile('copy.nmconnection', '0644'), 'pass'],
  'a copy of that profile': [profile('copy.nmconnection'), 'warn', 'ovs-profile-stale'],
  "nmstate's profile": [{ ...profile('copy.nmconnection'), ...state('applied') }, 'pass'],
  'an uplink that exists': [uplink('default_bridge', 'ens3\n'), 'pass'],
  'an uplink that does not': [uplink('extra_bridge', 'eth1\n'), 'fail', 'ovs-uplink-unknown'],
  'an empty uplink': [uplink('default_bridge', ''), 'fail', 'ovs-uplink-unknown'],
  'an uplink saved on Windows': [uplink('default_bridge', 'ens3\r\n'), 'fail', 'ovs-uplink-unknown'],
  'a state with the bridge': [state('worker-0.yml'), 'pass'],
  "another host's broken state": [state('worker-1.yml', '['), 'pass'],
  'a broken state': [state('cluster.yml', 'interfaces: [br-ex\n'), 'fail', 'nmstate-file-invalid'],
  'a state without the bridge': [state('worker-0.yml', 'interfaces: []\n'), 'fail', 'nmstate-lacks-bridge'],
  'a state under the full name': [state('worker-0.okd.example.test.yml'), 'warn', 'nmstate-file-ignored'],
  'a state, and nothing to choose an address': [{ ...state('cluster.yml'), ...NO_CHOOSER }, 'fail', 'node-ip-awaited'],
};

for (const [name, [files, status, cause]] of Object.entries(HOSTS)) {
  t.test(name, async (t) => {
    const { findings } = await on(files);
    t.same(
      findings.map((one) => [one.status, one.cause]),
      [[status, cause]],
    );
  });
}

t.test('an address that nmstate took away fails only while the unit waits for it', async (t) => {
  const files = {
    ...state('cluster.yml'),
    '/run/systemd/system': { dir: true },
    '/run/nodeip-configuration/primary-ip': '192.0.2.11',
    '/proc/net/fib_trie': '  |-- 192.0.2.99\n     /32 host LOCAL\n',
  };
  const during = (active) => on(files, { probes: systemd({ 'wait-for-node-ip': active }) });
  t.match((await during('activating')).findings, [{ status: 'fail', message: /chose 192\.0\.2\.11/ }]);
  t.equal((await during('inactive')).status, 'pass');
});
