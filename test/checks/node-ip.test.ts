import t from 'tap';
import nodeIp from '../../checks/node-ip.ts';
import { flags, judging, kubelet } from '../support/system.ts';

const judged = judging(nodeIp);
const status = async (text, version = '1.30.3') => (await judged(flags(text), kubelet(version))).status;

t.test('a pair needs a kubelet that allows it', async (t) => {
  const pair = '--node-ip=192.0.2.11,2001:db8::11';
  t.equal(await status(pair, '1.20.3'), 'fail');
  t.equal(await status(pair, '1.21.2'), 'pass');
  t.equal(await status(`${pair} --cloud-provider=external`, '1.25.3'), 'fail');
  t.equal(await status(`${pair} --cloud-provider=external`), 'pass');
  t.equal(await status('--node-ip=192.0.2.11,::'), 'fail');
});

t.test('addresses that a node cannot have are warned of', async (t) => {
  for (const address of ['127.0.0.1', '169.254.1.1', 'fe80::1']) t.equal(await status(`--node-ip=${address}`), 'warn');
});

t.test('a wildcard or an empty value leaves the choice to the kubelet', async (t) => {
  for (const address of ['::', '0.0.0.0', '']) t.equal(await status(`--node-ip=${address}`), 'pass');
});

t.test('without a default route, the hosts file or an IPv6 route will do', async (t) => {
  t.equal((await judged({ '/proc/net/route': 'Iface\n' })).status, 'pass');
  const route = (device) => ({
    '/proc/net/ipv6_route': `${'0'.repeat(32)} 00 ${'0'.repeat(32)} 00 ${'0'.repeat(32)} 00000400 00000001 00000000 00000003 ${device}\n`,
  });
  const base = 'system/node-ip-no-default-route';
  t.equal((await judged(route('eth0'), { base })).status, 'pass');
  t.equal((await judged(route('lo'), { base })).status, 'warn');
});
