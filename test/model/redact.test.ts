// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell
import fc from 'fast-check';
import t from 'tap';
import { redact } from '../../src/model/redact.ts';

const hidden = {
  'password = "never closed': 'password = "REDACTED',
  'staticPodURLHeader:\n  A:\n  - x\n  B: [y]\nnext: [1]':
    'staticPodURLHeader:\n  A:\n  - REDACTED\n  B: [REDACTED]\nnext: [1]',
  'HTTPS_PROXY=http://alice:p@ss/w0rd@proxy:3128': 'HTTPS_PROXY=http://REDACTED@proxy:3128',
  'Environment="http_proxy=alice:pw@proxy:3128" "A=b"': 'Environment="http_proxy=REDACTED@proxy:3128" "A=b"',
  'endpoint = ["https://bob:pw@mirror.example.test"]': 'endpoint = ["https://REDACTED@mirror.example.test"]',
  '  password = "two \\" words"': '  password = "REDACTED"',
  "  identitytoken = 'abc'": "  identitytoken = 'REDACTED'",
  '  Authorization = "Token abcdef"': '  Authorization = "REDACTED"',
  '{"auths":{"quay.io":{"auth":"ZXhhbXBsZQ=="}}}': '{"auths":{"quay.io":{"auth":"REDACTED"}}}',
  '    user: { token: not-a-real-token }': '    user: { token: REDACTED }',
  '  token: >-\n    line one\n    line two\n  next: 1': '  token: >-\n    REDACTED\n    REDACTED\n  next: 1',
  'password = """\nsecret\n"""\nnext = 1': 'password = """\nREDACTED\n"""\nnext = 1',
  'Environment="AWS_SECRET_ACCESS_KEY=/x+y"': 'Environment="AWS_SECRET_ACCESS_KEY=REDACTED"',
  'kubeadm join --token abcdef.0123456789abcdef --v=2': 'kubeadm join --token REDACTED --v=2',
  'curl -u alice:pw -H "X: Bearer abc.def-1"': 'curl -u REDACTED -H "X: Bearer REDACTED"',
  'GET https://cdn.example.test/b?X-Amz-Signature=ab12&x=1': 'GET https://cdn.example.test/b?X-Amz-Signature=REDACTED',
  '--manifest-url-header=X-Site:Winter24 --v=2': '--manifest-url-header=X-Site:REDACTED --v=2',
  'https://pods.example.test/?key=ab12cd': 'https://pods.example.test/?key=REDACTED',
  '  x-api-key = ["ab12cd"]': '  x-api-key = ["REDACTED"]',
  'password = "${Winter24"': 'password = "REDACTED"',
  'staticPodURLHeader: {X-Site: ["Winter24"]}': 'staticPodURLHeader: {X-Site: [REDACTED]}',
  'VAULT_SECRET_ID=ab12cd PASSWORD_PROXY=ab12cd': 'VAULT_SECRET_ID=REDACTED PASSWORD_PROXY=REDACTED',
  'TS_AUTHKEY=ab12cd OS_PASSWORD=#Winter24': 'TS_AUTHKEY=REDACTED OS_PASSWORD=REDACTED',
  'Environment="A_PASSWORD=two words" "A=b"': 'Environment="A_PASSWORD=REDACTED" "A=b"',
  '"HTTPS_PROXY=http://bob:it\'s@proxy:3128"': '"HTTPS_PROXY=http://REDACTED@proxy:3128"',
  'parse "http://bob:Win/ter@proxy:3128": invalid port': 'parse "http://REDACTED@proxy:3128": invalid port',
  'docker login -u bob -p Winter24 r.example.test': 'docker login -u bob -p REDACTED r.example.test',
  'crictl pull --auth Ym9iOg r.example.test/pause': 'crictl pull --auth REDACTED r.example.test/pause',
  'PASSWORD="${PASSWORD:-Winter24}"': 'PASSWORD="REDACTED"',
  'echo Winter24 | podman login --password-stdin r': 'echo REDACTED | podman login --password-stdin r',
  'kubeadm join --certificate-key ab12cd': 'kubeadm join --certificate-key REDACTED',
  'aws configure set aws_secret_access_key ab12cd': 'aws configure set aws_secret_access_key REDACTED',
  'netroot=iscsi:bob:Winter24@192.0.2.9::::iqn': 'netroot=iscsi:REDACTED@192.0.2.9::::iqn',
  'SITE_THING=q7Zt2LmX9vB4nR8sK1pW6yH3': 'SITE_THING=REDACTED',
  '-----BEGIN EC PRIVATE KEY-----\nMHcC\nAQEE\n-----END EC PRIVATE KEY-----':
    '-----BEGIN EC PRIVATE KEY-----\nREDACTED\nREDACTED\n-----END EC PRIVATE KEY-----',
};
for (const [text, expected] of Object.entries(hidden)) t.equal(redact(text), expected, JSON.stringify(expected));

const kept = [
  '--anonymous-auth=false --authentication-token-webhook=true',
  'authorization:\n  mode: Webhook',
  'authorization: { mode: Webhook }',
  'featureGates: { BoundServiceAccountToken: true }',
  'client-key: /var/lib/kubelet/pki/kubelet-client-current.pem',
  'tlsPrivateKeyFile: /etc/kubernetes/tls.key',
  'docker://quay.io/openshift/okd@sha256:aaaa',
  'https://registry.example.test:5000/v2/a@b',
  'VAULT_TOKEN_FILE=token.txt',
  'TOKEN="${TOKEN}" mkdir -p run/kubelet',
  'rpc error: code = NotFound',
  'echo "$PASSWORD" | podman login --password-stdin r',
  'NO_PROXY=localhost,10.0.0.0/8',
  'TOKEN=$(cat /run/token)',
  'invalid pull secret: cannot decode it',
  'unauthorized: authentication required',
  'master.examplecorporate.test',
  'tlsMinVersion: TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256',
  '--feature-gates=CSIMigrationvSphereCompleteV2Beta1=true',
  `checksum=${'0a1b2c3d'.repeat(8)}`,
];
for (const text of kept) t.equal(redact(text), text, `keeps ${JSON.stringify(text)}`);

t.test('keeps the lines of any text, and a second pass changes nothing', async (t) => {
  const piece = fc.constantFrom(...Object.keys(hidden), ...kept, '\n', ' ');
  for (const pieces of fc.sample(fc.array(piece), { seed: 3, numRuns: 300 })) {
    const [text, once] = [pieces.join('\n'), redact(pieces.join('\n'))];
    if (once.split('\n').length !== text.split('\n').length || redact(once) !== once)
      return t.fail(JSON.stringify(text));
  }
  t.pass('300 texts');
});
