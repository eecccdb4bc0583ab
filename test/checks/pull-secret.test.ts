import fc from 'fast-check';
import t from 'tap';
import pullSecret from '../../checks/pull-secret.ts';
import { shapeOf } from '../../src/facts/okd/secret-shape.ts';
import { resultOf } from '../support/inspect.ts';

const [OKD, OCP] = ['okd-bootstrap-4.12', 'ocp-bootstrap-4.7'];
const FILE = '/var/roothome/.docker/config.json';
const LOGIN = btoa('user:s3cret-word');
const secret = (auths) =>
  JSON.stringify({ auths: Object.fromEntries(Object.entries(auths).map(([name, auth]) => [name, { auth }])) }, null, 1);
const MIRROR = {
  '/etc/containers/registries.conf': '[[registry]]\nlocation = "quay.io"\n[[registry.mirror]]\nlocation = "m.test"\n',
};

const cases = {
  'a placeholder on OKD': [OKD, secret({ fake: 'aWQ6cGFzcwo=' }), 'pass', /logins for fake/],
  'CRLF line ends': [OCP, secret({ 'quay.io': LOGIN }).replaceAll('\n', '\r\n'), 'pass', /quay.io/],
  'a key with a scheme': [OCP, secret({ 'https://quay.io/v2/': LOGIN }), 'pass', /for quay.io$/],
  'a key with a namespace': [OCP, secret({ 'quay.io/openshift-release-dev': LOGIN }), 'pass', /quay.io/],
  'a login for the mirror alone': [OCP, secret({ 'm.test': LOGIN }), 'pass', /m.test/, MIRROR],
  'a bad placeholder that nothing decodes': [OKD, secret({ fake: 'bar' }), 'warn', /not base64/],
  'no file on OKD': [OKD, null, 'warn', /does not exist/],
  'no file on OpenShift': [OCP, null, 'fail', /does not exist/],
  'a placeholder on OpenShift': [OCP, secret({ fake: LOGIN }), 'fail', /no login for quay.io/],
  "another namespace's login": [OCP, secret({ 'quay.io/team': LOGIN }), 'fail', /no login for quay.io/],
  'a password in the clear': [OKD, secret({ 'quay.io': 'user:s3cret-word' }), 'fail', /not base64/],
  'a token without its user': [OCP, secret({ 'quay.io': btoa('s3cret-word') }), 'fail', /USER:PASSWORD/],
  'echo without -n': [OCP, secret({ 'quay.io': btoa('user:s3cret-word\n') }), 'fail', /line break/],
  'a cut-off paste': [OKD, secret({ 'quay.io': LOGIN }).slice(0, -4), 'fail', /not valid JSON/],
  'a byte order mark': [OKD, `\uFEFF${secret({ 'quay.io': LOGIN })}`, 'fail', /byte order mark/],
  "YAML's quotes": [OKD, `'${secret({ 'quay.io': LOGIN })}'`, 'fail', /single quotes/],
};
for (const [name, [base, text, status, summary, more]] of Object.entries(cases)) {
  t.test(`${status}: ${name}`, async (t) => {
    const result = await resultOf(pullSecret, { base, files: { [FILE]: text, ...more } });
    t.match(result, { status, summary });
    t.notMatch(JSON.stringify(result), new RegExp(`s3cret|${LOGIN}|REDACTED`));
  });
}

t.test('a bad placeholder fails where oc reads it', async (t) => {
  t.match(await resultOf(pullSecret, 'okd/pull-secret-not-base64'), {
    status: 'fail',
    findings: [{ evidence: [{ path: '/root/.docker/config.json', line: 1 }, { path: /bootkube.sh/ }] }],
  });
});

t.test("reads a node's own file", async (t) => {
  const result = await resultOf(pullSecret, { base: 'okd-worker-4.14', files: { '/var/lib/kubelet/config.json': '' } });
  t.match(result, { status: 'fail', summary: /is empty/, findings: [{ permanent: /openshift-config/ }] });
});

t.test('a bundle that leaves the secret out is unknown', async (t) => {
  t.equal((await resultOf(pullSecret, { base: OCP, files: { [FILE]: null, '/usr/bin': null } })).status, 'unknown');
});

t.test('the shape of a damaged secret never holds the login', async (t) => {
  const text = secret({ 'quay.io': LOGIN });
  const property = fc.property(fc.nat(text.length), fc.nat(4), fc.string({ maxLength: 3 }), (at, cut, put) => {
    return !JSON.stringify(shapeOf(text.slice(0, at) + put + text.slice(at + cut))).includes(LOGIN.slice(4, 16));
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 5, numRuns: 500 }));
});
