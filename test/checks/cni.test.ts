import t from 'tap';
import check from '../../checks/cni.ts';
import { podNetwork } from '../../src/facts/runtime/cni.ts';
import { factOf, resultOf } from '../support/inspect.ts';
import {
  appended,
  CRI,
  CRI_RUNTIME,
  containerd1,
  containerd2,
  crio,
  docker,
  expectEach,
  PROGRAM,
} from '../support/runtimes.ts';

const first = (text, name = '05-a.conflist') => ({
  [`/etc/cni/net.d/${name}`]: typeof text === 'string' ? text : JSON.stringify(text),
});
const calico = { name: 'k8s', plugins: [{ type: 'calico', policy: { k8s_auth_token: 'hunter2' } }] };
const noLoopback = { '/opt/cni/bin/loopback': null };

t.test('a type that is a path chooses no file for a fix', async (t) => {
  for (const type of ['/srv/private', '../../../srv/private']) {
    const spec = containerd1({ ...first({ plugins: [{ type }] }), '/srv/private': { ...PROGRAM, mode: '0644' } });
    const { findings } = await resultOf(check, spec);
    t.same(
      findings.map(({ cause, commands }) => [cause, commands]),
      [['cni-config-invalid', undefined]],
      type,
    );
  }
});

expectEach(t, check, 'warn', {
  'a missing plugin': [containerd1(first(calico)), /no calico in \/opt\/cni\/bin/],
  'a missing IPAM plugin': [docker({ '/opt/cni/bin/host-local': null }), /host-local/],
  "flannel's delegate": [
    containerd1({
      ...first({ plugins: [{ type: 'flannel' }] }),
      '/opt/cni/bin/flannel': PROGRAM,
      '/opt/cni/bin/bridge': null,
    }),
    /no bridge/,
  ],
  'another bin_dir': [
    containerd1(appended(`[${CRI}.cni]`, 'bin_dir = "/usr/lib/cni"')),
    /Set bin_dir to \/opt\/cni\/bin/,
  ],
  "the default of Debian's package": [
    containerd1({ '/etc/os-release': 'ID=debian\n', '/var/lib/dpkg/info/containerd.list': '' }),
    /in \/usr\/lib\/cni/,
  ],
  'a plugin for another machine': [containerd1({ '/opt/cni/bin/bridge': { program: 'aarch64' } }), /aarch64/],
  'an empty first file': [containerd1(first('')), /NotReady/],
  'a list in a .conf file': [containerd1(first(calico, '05-a.conf')), /must end in .conflist/],
  'a bad file that CRI-O passes over': [crio(first('{')), /use \/etc\/cni\/net.d\/10-bridge.conflist instead/],
  'a stock network first': [
    crio({ ...first({ name: 'crio', type: 'bridge' }, '05-crio.conf'), ...first(calico, '20-calico.conflist') }),
    /hides/,
  ],
});

expectEach(t, check, 'pass', {
  'no network yet': ['kubelet/variant-no-cni-config-yet', /no network yet/],
  'a bad file after the first': [containerd1(first('{', '99-z.conf'))],
  'CRI-O without loopback': [crio(noLoopback)],
  'the internal loopback': [
    containerd2({ ...noLoopback, ...appended(`[${CRI_RUNTIME}.cni]`, 'use_internal_loopback = true') }),
  ],
  'several folders': [containerd2(appended(`[${CRI_RUNTIME}.cni]`, 'bin_dirs = ["/srv/cni", "/opt/cni/bin"]'))],
});

t.test("keeps a config's plugin types, and none of its secrets", async (t) => {
  const network = await factOf(podNetwork, containerd1(first(calico)));
  t.same(network.pluginTypes, ['calico']);
  t.notMatch(JSON.stringify(network), 'hunter2');
});

t.test('a subnet that host-local refuses', async (t) => {
  const judged = (subnet, type = 'bridge') =>
    resultOf(
      check,
      containerd1({
        ...first({
          name: 'a',
          cniVersion: '1.0.0',
          plugins: [{ type, ipam: { type: 'host-local', ranges: [[{ subnet }]] } }],
        }),
        '/opt/cni/bin/calico': PROGRAM,
      }),
    );
  for (const [subnet, message] of [
    ['SUBNET', /is not an address/],
    ['10.244.1.1/24', /first address of its network/],
    ['10.244.1.0/31', /no room/],
  ])
    t.match(await judged(subnet), { status: 'warn', findings: [{ cause: 'cni-config-invalid', message }] }, subnet);
  for (const sound of [['10.244.1.0/24'], ['2001:db8::/64'], ['usePodCidr', 'calico']])
    t.equal((await judged(...sound)).status, 'pass', sound[0]);
});
