import t from 'tap';
import check from '../../checks/registries.ts';
import { afterFix, appended, CRI, containerd1, crio, crioDropIn, docker, expectEach } from '../support/runtimes.ts';

const conf = (text) => crio({ '/etc/containers/registries.conf': text });
const policy = (value) =>
  crio({ '/etc/containers/policy.json': typeof value === 'string' ? value : JSON.stringify(value) });
const V1 = '[registries.search]\nregistries = ["a.test"]\n';
const HOSTS = '/etc/containerd/certs.d/a.test/hosts.toml';
const configPath = appended(`[${CRI}.registry]`, 'config_path = "/etc/containerd/certs.d"');

expectEach(t, check, 'fail', {
  'mixed formats': ['runtime/variant-crio-registries-conf-mixes-formats', /mixing v1 and v2/],
  'v1 in a drop-in': [crio({ '/etc/containers/registries.conf.d/a.conf': V1 }), /a drop-in must not/],
  'single brackets': [conf('[registry]\nlocation = "a.test"\n'), /list of tables/],
  'a URL': [
    conf('[[registry]]\nlocation = "a.test"\n[[registry.mirror]]\nlocation = "https://m.test"\n'),
    /conf:4 gives a registry as a URL/,
  ],
  'no location': [conf('[[registry]]\nprefix = "a.test"\n'), /no location/],
  'conflicting entries': [
    conf('[[registry]]\nlocation = "a.test"\n[[registry]]\nlocation = "a.test"\ninsecure = true\n'),
    /conflicting insecure/,
  ],
  'a path to search': [conf('unqualified-search-registries = ["docker.io/library"]\n'), /only host names/],
  'a policy that is not JSON': [policy('{"default": [],}'), /trailing comma/],
  'a policy without a default': [policy({ transports: {} }), /no "default"/],
  'a misspelt requirement': [policy({ default: [{ type: 'insecureAcceptAnyting' }] }), /"insecureAcceptAnything"/],
  'a policy that rejects all': [policy({ default: [{ type: 'reject' }] }), /rejects every image/],
  'a named policy that is missing': [
    crio(crioDropIn('[crio.image]', 'signature_policy = "/etc/crio/policy.json"')),
    /\/etc\/crio\/policy.json/,
  ],
});

t.test('the commands mend a missing policy', async (t) => {
  t.equal((await afterFix(check, { base: 'runtime/crio-policy-json-missing' })).status, 'pass');
});

expectEach(t, check, 'warn', {
  'hosts.toml without config_path': [containerd1({ [HOSTS]: '' }), /config_path is not set/],
  'a broken hosts.toml': [containerd1({ ...configPath, [HOSTS]: 'server = https://a.test\n' }), /cannot parse/],
  'a missing CA': [
    containerd1({ ...configPath, [HOSTS]: '[host."https://m.test"]\nca = "ca.crt"\n' }),
    /a.test\/ca.crt/,
  ],
  'a misnamed file': [containerd1({ ...configPath, '/etc/containerd/certs.d/a.test/host.toml': '' }), /Rename/],
});

expectEach(t, check, 'pass', {
  'the v1 format alone': [conf(V1)],
  'a wildcard prefix': [conf('[[registry]]\nprefix = "*.a.test"\nblocked = true\n')],
  'no registries.conf': [crio({ '/etc/containers/registries.conf': null })],
  'a backup among the drop-ins': [crio({ '/etc/containers/registries.conf.d/a.conf.bak': '[' })],
  'an allow list': [
    policy({
      default: [{ type: 'reject' }],
      transports: { docker: { 'a.test': [{ type: 'insecureAcceptAnything' }] } },
    }),
  ],
  'a good hosts.toml': [
    containerd1({ ...configPath, [HOSTS]: '[host."https://m.test"]\ncapabilities = ["pull"]\n' }),
    /1 registry file/,
  ],
});

expectEach(t, check, 'skip', { Docker: [docker(), /runtime-config/] });

const mirrored = (ofRegistry, ofMirror) => ({
  '/etc/containers/registries.conf': `[[registry]]\nlocation = "a.test"\n${ofRegistry}\n[[registry.mirror]]\nlocation = "b.test"\n${ofMirror}\n`,
});
const bothWays = mirrored('mirror-by-digest-only = true', 'pull-from-mirror = "digest-only"');

expectEach(t, check, 'fail', {
  'both ways to restrict a mirror': [crio(bothWays), /Remove one/],
  'pull-from-mirror on the registry': [crio(mirrored('pull-from-mirror = "all"', '')), /Move it/],
  'an unknown pull-from-mirror': [crio(mirrored('', 'pull-from-mirror = "digest"')), /digest-only/],
});

expectEach(t, check, 'pass', {
  'a mirror for digests': [crio(mirrored('', 'pull-from-mirror = "digest-only"'))],
  'a CRI-O from before pull-from-mirror': [crio(bothWays, { crio: '1.22.0' })],
});
