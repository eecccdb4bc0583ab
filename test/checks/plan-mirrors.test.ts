import t from 'tap';
import mirrors from '../../checks/plan-mirrors.ts';
import { issue } from '../support/authority.ts';
import { FIRST, installConfig, judgePlan, PASSWORD } from '../support/plan.ts';

const root = issue('site');
const imageDigestSources = [{ source: 'quay.io/okd/scos-release', mirrors: ['mirror.example.test:5000/okd'] }];
const served = (names = ['mirror.example.test']) => ({
  outcome: 'served',
  status: 401,
  chain: [issue('registry', { issuer: root, names }).der],
});
const judged = (changes, greeting = served(), more = {}) =>
  judgePlan(mirrors, {
    text: installConfig({ imageDigestSources, additionalTrustBundle: root.cert, ...changes }),
    greeting: () => greeting,
    ...more,
  });

t.test('passes a mirror that the bundle or a public authority vouches for', async (t) => {
  const result = await judged({});
  t.match(result, { status: 'pass', summary: /trusted through additionalTrustBundle/ });
  t.notMatch(JSON.stringify(result), PASSWORD);
  t.equal((await judged({ additionalTrustBundle: undefined }, { ...served(), publiclyTrusted: true })).status, 'pass');
  t.equal((await judgePlan(mirrors)).status, 'skip');
});

t.test('fails at the step that goes wrong', async (t) => {
  const fails = async (result, message) =>
    t.match((await result).findings, { 0: { status: 'fail', message }, length: 1 });
  await fails(judged({}, served(), { zones: { [FIRST]: {} } }), /does not resolve/);
  await fails(judged({}, { outcome: 'refused' }), /refuses the connection/);
  await fails(judged({ additionalTrustBundle: issue('other').cert }), /unknown authority \(CN=site\)/);
  await fails(judged({ additionalTrustBundle: undefined }), /unknown authority/);
  await fails(judged({}, served(['registry.example.test'])), /not for mirror\.example\.test/);
  await fails(
    judged({ additionalTrustBundle: root.cert.replaceAll('\n', ' ') }),
    /additionalTrustBundle has a PEM block/,
  );
});

t.test('warns where the outcome is in doubt', async (t) => {
  const proxy = { httpsProxy: 'http://192.0.2.3:3128' };
  t.equal((await judged({ proxy }, { outcome: 'timeout' })).status, 'warn');
  t.match(await judged({ pullSecret: '{"auths":{}}' }), { status: 'warn', summary: /no entry for mirror/ });
  const files = { '/etc/hosts': '192.0.2.7 mirror.example.test\n' };
  t.match(await judged({}, served(), { files }), { status: 'warn', summary: /hosts file/ });
});
