import t from 'tap';
import apiDns from '../../checks/api-dns.ts';
import { resultOf } from '../support/inspect.ts';

const NAME = 'api.example.test';
const API_INT = 'api-int.okd.example.test';
const RESOLV = '/etc/resolv.conf';
const named = { '/etc/kubernetes/kubelet.conf': { replace: [['192.0.2.10', NAME]] } };
const inTree = (files, more = {}) =>
  resultOf(apiDns, { base: 'kubeadm-containerd-1.7', files: { ...named, ...files }, ...more });
const onOkd = (files, more = {}) => resultOf(apiDns, { base: 'okd-worker-4.14', files, ...more });

/** `servers` maps an address to its records, or to the way in which it has none. */
function network(system, servers, kubelet = 'inactive') {
  const outcome = (given) => (Array.isArray(given) ? 'found' : given);
  const list = (given) => (Array.isArray(given) ? given : []);
  return {
    'system-lookup': () => ({ outcome: outcome(system), addresses: list(system) }),
    'name-server': ({ server, names }) => ({
      outcome: outcome(servers[server]),
      records: list(servers[server]),
      foundAs: names[0],
    }),
    program: () => ({ exitCode: 0, stdout: `ActiveState=${kubelet}\n`, stderr: '' }),
  };
}
const listing = (servers) => Object.keys(servers).map((address) => `nameserver ${address}\n`);
const live = (system, servers, files = {}) =>
  inTree({ [RESOLV]: listing(servers).join(''), ...files }, { probes: network(system, servers) });

const stub = { [RESOLV]: 'nameserver 127.0.0.53\n' };
const upstream = (text) => ({ '/run/systemd/resolve/resolv.conf': text });
const trees = {
  'a name server': [{}, 'pass', /asked of 192\.0\.2\.53/],
  'no nameserver line': [{ [RESOLV]: 'search example.test\n' }, 'fail', /no name server/],
  'a dangling link': [{ [RESOLV]: { link: '/run/resolvconf/resolv.conf' } }, 'fail', /no name server/],
  'a port on the address': [{ [RESOLV]: 'nameserver 192.0.2.53:53\n' }, 'fail', /no name server/],
  'a byte order mark': [{ [RESOLV]: '\uFEFFnameserver 192.0.2.53\n' }, 'fail', /no name server/],
  'a byte order mark on a comment': [{ [RESOLV]: '\uFEFF# ours\nnameserver 192.0.2.53\n' }, 'pass', /asked of/],
  CRLF: [{ [RESOLV]: 'nameserver 192.0.2.53\r\n' }, 'warn', /glibc ignores/],
  'a hosts entry and no server': [
    { [RESOLV]: null, '/etc/hosts': `192.0.2.9 lb ${NAME.toUpperCase()}\r\n2001:db8::9 ${NAME}\r\n` },
    'pass',
    /resolves to 192\.0\.2\.9, 2001:db8::9, from \/etc\/hosts/,
  ],
  'a hosts entry in a comment': [{ [RESOLV]: '', '/etc/hosts': `192.0.2.9 lb # ${NAME}\n` }, 'fail', /no name server/],
  'a hosts file that nsswitch leaves out': [
    { [RESOLV]: '', '/etc/hosts': `192.0.2.9 ${NAME}\n`, '/etc/nsswitch.conf': 'hosts: dns\n' },
    'fail',
    /no name server/,
  ],
  'a local dnsmasq': [
    { [RESOLV]: '', '/etc/systemd/system/multi-user.target.wants/dnsmasq.service': { link: '/dev/zero' } },
    'pass',
    /dnsmasq/,
  ],
  'nsswitch without dns': [{ '/etc/nsswitch.conf': 'hosts: files myhostname\n' }, 'fail', /never gets to DNS/],
  'nsswitch that returns early': [{ '/etc/nsswitch.conf': 'hosts: files [NOTFOUND=return] dns\n' }, 'fail', /never/],
  'nsswitch with a directory': [{ '/etc/nsswitch.conf': 'hosts: files sss\n' }, 'warn', /never gets to DNS/],
  'mDNS before dns': [{ '/etc/nsswitch.conf': 'hosts: files mdns4_minimal [NOTFOUND=return] dns\n' }, 'pass', /asked/],
  'resolve, not running': [{ '/etc/nsswitch.conf': 'hosts: files resolve [!UNAVAIL=return] dns\n' }, 'pass', /asked/],
  'no nsswitch.conf': [{ '/etc/nsswitch.conf': null }, 'pass', /asked/],
  'the stub': [{ ...stub, ...upstream('nameserver 192.0.2.54\n') }, 'pass', /asked of 192\.0\.2\.54/],
  'the stub with no upstream': [{ ...stub, ...upstream('# none\n') }, 'fail', /no name server/],
  'the stub, masked': [
    { ...stub, '/etc/systemd/system/systemd-resolved.service': { link: '/dev/null' } },
    'fail',
    /nothing serves the stub/,
  ],
  'the stub, turned off': [
    {
      ...stub,
      ...upstream('nameserver 192.0.2.54\n'),
      '/etc/systemd/resolved.conf': '[Resolve]\nDNSStubListener=no\n',
    },
    'fail',
    /nothing serves the stub/,
  ],
  'a disk whose /run is empty': [{ [RESOLV]: null, '/run': null }, 'unknown', /may be written at boot/],
  'a missing kubelet': [{ '/usr/bin/kubelet': null, [RESOLV]: '' }, 'fail', /no name server/],
  'a proxy': [{ [RESOLV]: '', '/etc/default/kubelet': 'HTTPS_PROXY=http://192.0.2.3:3128\n' }, 'warn', /no name/],
};
for (const [name, [files, status, summary]] of Object.entries(trees))
  t.test(`in a tree, ${name}: ${status}`, async (t) => t.match(await inTree(files), { status, summary }));

const [A, B, C, D] = ['192.0.2.53', '192.0.2.54', '192.0.2.55', '192.0.2.56'];
const IP = ['192.0.2.5'];
const networks = {
  'both families': [[...IP, '2001:db8::5'], { [A]: IP }, 'pass', /resolves to 192\.0\.2\.5, 2001:db8::5$/],
  'no such name': ['not-found', { [A]: 'no-such-name' }, 'fail', /^no such name/],
  'no address': ['not-found', { [A]: 'no-address' }, 'fail', /has no address record/],
  silence: ['slow', { [A]: 'silent', [B]: 'unreachable' }, 'fail', /no name server is reachable/],
  refusal: ['not-found', { [A]: 'refused', [B]: 'server-failure' }, 'fail', /refuse or fail/],
  'a first server that denies': ['not-found', { [A]: 'no-such-name', [B]: IP }, 'fail', /disagree/],
  'a second server that denies': [IP, { [A]: IP, [B]: 'no-such-name' }, 'warn', /disagree/],
  'a silent first server': ['slow', { [A]: 'silent', [B]: IP }, 'warn', /gives no answer/],
  'other addresses': [IP, { [A]: IP, [B]: ['192.0.2.6'] }, 'warn', /different addresses/],
  'round robin': [IP, { [A]: IP, [B]: ['192.0.2.6', ...IP] }, 'pass', /resolves/],
  'a fourth server': ['not-found', { [A]: 'refused', [B]: 'refused', [C]: 'refused', [D]: IP }, 'fail', /never asked/],
  'no getent': ['unavailable', { [A]: IP }, 'pass', /resolves to 192\.0\.2\.5/],
  'a slow C library': ['slow', { [A]: IP }, 'warn', /slow/],
  'a C library that loses it': ['not-found', { [A]: IP }, 'fail', /own lookup loses/],
  'no server at all': ['not-found', {}, 'fail', /no name server is configured/],
  'an unlisted server on this host': [IP, {}, 'pass', /resolves/],
};
for (const [name, [system, servers, status, summary]] of Object.entries(networks))
  t.test(`live, ${name}: ${status}`, async (t) => t.match(await live(system, servers), { status, summary }));

t.test('says what each server said, and on which line it stands', async (t) => {
  t.match((await live('not-found', { [A]: 'no-such-name', [B]: IP })).findings[0], {
    effect: 'cluster',
    observed: `${A} says no such name (NXDOMAIN); ${B} answers 192.0.2.5`,
    evidence: [{ path: RESOLV, line: 1 }, { line: 2 }, { path: '/etc/kubernetes/kubelet.conf', line: 7 }],
    commands: ["sed -i --follow-symlinks '1s|^|#|' /etc/resolv.conf"],
  });
});

t.test('looks behind the stub of systemd-resolved', async (t) => {
  const files = { ...stub, ...upstream(`nameserver ${B}\n`) };
  const result = await inTree(files, { probes: network('not-found', { [B]: IP }) });
  t.match(result, { status: 'fail', summary: /systemd-resolved does not pass on/ });
});

t.test('warns of an answer that a search domain caught', async (t) => {
  const probes = network(IP, {});
  probes['name-server'] = ({ names }) => ({ outcome: 'found', records: IP, foundAs: names[1] });
  const result = await inTree({ [RESOLV]: `search lan.test\nnameserver ${A}\n` }, { probes });
  t.match(result, { status: 'warn', findings: [{ message: `${NAME}.lan.test` }] });
});

t.test('takes --api-server and extra names on a machine with no kubelet', async (t) => {
  const settings = { apiServer: `https://${NAME}:6443`, extraDnsNames: ['mirror.example.test'] };
  const { findings } = await resultOf(apiDns, { base: 'linux', files: { [RESOLV]: '' }, settings });
  t.match(findings, [
    { status: 'fail', message: NAME },
    { status: 'fail', message: 'mirror.example.test' },
  ]);
  t.equal((await resultOf(apiDns, { base: 'linux', files: { [RESOLV]: '' } })).status, 'skip');
});

t.test('an address needs no name server', async (t) => {
  const result = await resultOf(apiDns, { base: 'kubeadm-containerd-1.7', files: { [RESOLV]: '' } });
  t.match(result, { status: 'pass', summary: /192\.0\.2\.10 is an address/ });
});

t.test('finds api-int on a bootstrap host that has not pivoted', async (t) => {
  t.match(await resultOf(apiDns, 'okd/incident-hyperkube-missing'), { status: 'pass', summary: API_INT });
});

t.test('offers to link a dangling resolv.conf to the list that the host keeps', async (t) => {
  t.match((await onOkd({ '/run/systemd/resolve/stub-resolv.conf': null })).findings[0], {
    status: 'fail',
    commands: ['ln -sfn /run/systemd/resolve/resolv.conf /etc/resolv.conf'],
  });
});

t.test('a node that serves api-int itself never fails for it', async (t) => {
  const files = { '/etc/kubernetes/manifests/coredns.yaml': 'kind: Pod\n', '/run/systemd/system': { dir: true } };
  const denied = (kubelet) => ({ probes: network('not-found', { [A]: 'no-such-name' }, kubelet) });
  t.match(await onOkd(files, denied('inactive')), { status: 'pass', summary: /static pods/ });
  t.equal((await onOkd(files, denied('active'))).status, 'warn');
  t.equal((await onOkd({}, denied('inactive'))).status, 'fail');
});

t.test('warns when a bootstrap host cannot resolve the registry of its release, unless it has a mirror', async (t) => {
  const files = { '/etc/hosts': `192.0.2.5 ${API_INT}\n`, '/run/systemd/system': { dir: true } };
  const probes = network('not-found', { [A]: 'no-such-name' });
  const judged = (more) =>
    resultOf(apiDns, { base: 'okd-bootstrap-4.12-first-boot', files: { ...files, ...more }, probes });
  t.match((await judged({})).findings[0], { status: 'warn', message: /pulls its release/ });
  t.equal((await judged({ '/etc/containers/registries.conf': '[[registry]]\n[[registry.mirror]]\n' })).status, 'pass');
});

t.test("the cluster's own DNS is a risk only where it is the sole name server", async (t) => {
  const sole = { [RESOLV]: 'nameserver 10.96.0.10\n' };
  t.match(await inTree(sole), { status: 'warn', summary: /cluster's own DNS/ });
  t.match(await inTree({ [RESOLV]: 'nameserver 10.96.0.10\nnameserver 192.0.2.53\n' }), { status: 'pass' });
  t.match(await inTree({ ...sole, '/etc/hosts': `192.0.2.10 ${NAME}\n` }), { status: 'pass' });
});

t.test('a name that the hosts file sends to loopback needs a server on this host', async (t) => {
  const pin = (name) => ({ '/etc/hosts': `127.0.0.1 localhost\n127.0.0.1 ${name}\n` });
  t.match(await onOkd(pin(API_INT)), { status: 'fail', findings: [{ evidence: [{ path: '/etc/hosts', line: 2 }] }] });
  t.equal((await onOkd({ '/etc/hosts': `0.0.0.0 ${API_INT}\n` })).status, 'fail');
  t.match(await inTree(pin(NAME)), { status: 'warn', summary: /to this host itself/ });
  t.equal((await onOkd(pin(API_INT), { base: 'okd-bootstrap-4.12' })).status, 'pass');
  const fronts = {
    '/etc/kubernetes/manifests/haproxy.yaml': 'kind: Pod\n',
    '/etc/systemd/system/multi-user.target.wants/kube-lb.service': { link: '../kube-lb.service' },
    '/proc/net/tcp': { replace: [['00000000:0016', '0100007F:192B']] },
  };
  for (const [path, entry] of Object.entries(fronts)) {
    t.equal((await onOkd({ ...pin(API_INT), [path]: entry })).status, 'pass', path);
  }
});

t.test('offers the hosts file for a name that may never have been in DNS', async (t) => {
  t.match((await inTree({ [RESOLV]: '' })).findings[0].alternatives.at(-1), /only ever in \/etc\/hosts/);
});
