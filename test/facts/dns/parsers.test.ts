import fc from 'fast-check';
import t from 'tap';
import { findHostsEntries } from '../../../src/facts/dns/hosts-file.ts';
import { parseResolvConf, searchOrder } from '../../../src/facts/dns/resolv-conf.ts';
import { parseHostsOrder, reachedSources } from '../../../src/facts/system/nsswitch.ts';

const holds = (t, ...parts) => t.doesNotThrow(() => fc.assert(fc.property(...parts), { seed: 1, numRuns: 100 }));
const address = fc.oneof(fc.ipV4(), fc.ipV6());
const gap = fc.constantFrom(' ', '\t', ' \t ');
const ending = fc.constantFrom('\n', '\r\n', ' # ours\n', '\n\n; nameserver 192.0.2.1\n');

t.test('resolv.conf gives its servers in order, however it is spaced', async (t) => {
  holds(t, fc.array(address), gap, ending, (addresses, space, end) => {
    const { servers } = parseResolvConf('/r', addresses.map((one) => `nameserver${space}${one}${end}`).join(''));
    return servers.map((server) => server.address).join() === addresses.join();
  });
});

t.test('the last search or domain line wins, and ndots orders the tries', async (t) => {
  const { search, ndots } = parseResolvConf('/r', 'domain a.test\nsearch b.test c.test\noptions rotate ndots:2\n');
  t.same(searchOrder('api.k8s', search, ndots), ['api.k8s.b.test', 'api.k8s.c.test', 'api.k8s']);
  t.same(searchOrder('api.k8s.test', search, ndots), ['api.k8s.test', 'api.k8s.test.b.test', 'api.k8s.test.c.test']);
  t.same(searchOrder('api.', search, ndots), ['api.']);
});

t.test('the hosts file gives the address of a whole name only', async (t) => {
  holds(t, address, fc.domain(), gap, ending, (ip, name, space, end) => {
    const entries = findHostsEntries(`192.0.2.1 x${name}${end}${ip}${space}lb${space}${name}${end}`, name);
    return entries.length === 1 && entries[0].address === ip;
  });
});

t.test('nsswitch ends where a "not found" returns', async (t) => {
  const reached = (line) => reachedSources(parseHostsOrder(line), () => true).join(' ');
  t.equal(reached('hosts:\tfiles resolve [!UNAVAIL=return] dns\r\n'), 'files resolve');
  t.equal(reached('hosts: files[ notfound = return ]dns'), 'files');
  t.equal(reached('hosts: files [!NOTFOUND=return] dns [UNAVAIL=return] sss # wins'), 'files dns sss');
  t.equal(reached('#hosts: sss\npasswd: files\n'), 'files dns');
  holds(t, fc.string(), (text) => reached(`hosts: ${text}`) !== '');
});
