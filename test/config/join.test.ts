import fc from 'fast-check';
import t from 'tap';
import { parseJoinCommand } from '../../src/config/join/parse.ts';
import { UsageError } from '../../src/model/errors.ts';
import { agent } from '../support/agent.ts';
import { writeCase } from '../support/tree.ts';

const [TOKEN, HASH] = ['abcdef.0123456789abcdef', 'a1'.repeat(32)];
const [JOIN, WITH_TOKEN, PIN] = [
  'kubeadm join api:6443',
  `--token ${TOKEN}`,
  `--discovery-token-ca-cert-hash sha256:${HASH}`,
];
const WHOLE = `${JOIN} ${WITH_TOKEN} ${PIN}`;
const CONFIG = `kind: KubeletConfiguration
---
kind: JoinConfiguration
discovery:
  bootstrapToken: { apiServerEndpoint: "api:6443", token: ${TOKEN}, caCertHashes: ["sha256:${HASH}"] }
`.replaceAll('\n', '\r\n');
const WANTED = ['https://api:6443', TOKEN, TOKEN, [HASH]];

function essence(text) {
  const { server, discoveryToken, bootstrapToken, caHashes } = parseJoinCommand(text, () => CONFIG);
  return [server, discoveryToken(), bootstrapToken(), caHashes];
}

t.test('takes the command as people paste it', async (t) => {
  for (const text of [
    `root@node1:~# sudo -E /usr/bin/${WHOLE} --v=5 2>&1 | tee join.log`,
    `Then you can join any number of worker nodes by running:\n\n${JOIN} ${WITH_TOKEN} \\\n\t${PIN} \n\nRun kubectl get nodes next.`,
    `${JOIN} \\\n> ${WITH_TOKEN} \\\n> ${PIN} -v 2`,
    `kubeadm --v=2 join --token="${TOKEN}" 'api:6443' ${PIN.replace(' ', '=').replace(HASH, HASH.toUpperCase())};`,
    `${JOIN} ${WITH_TOKEN} ${PIN.slice(0, -9)}\\\n${PIN.slice(-9)}`,
    'sudo kubeadm join --config join.yaml --ignore-preflight-errors=all',
  ])
    t.same(essence(text), WANTED, text.slice(0, 30));
});

t.test('any spacing and order gives the same command', async (t) => {
  const gap = fc.constantFrom(' ', '\t', '\n', '\r\n', ' \\\n  ', ' \\\r\n\t', ' \\ ', ' \\ \n', '\u00a0');
  const parts = fc.shuffledSubarray(['api:6443', WITH_TOKEN, PIN], { minLength: 3 });
  const property = fc.property(parts, fc.array(gap, { minLength: 5, maxLength: 5 }), (order, gaps) => {
    const words = order.flatMap((part) => part.split(' ')).map((word, at) => gaps[at] + word);
    return JSON.stringify(essence(`kubeadm join${words.join('')}`)) === JSON.stringify(WANTED);
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }));
});

t.test('gives the reason for a mangled command', async (t) => {
  for (const [text, reason] of [
    ['kubeadm init', /no kubeadm join/],
    [`${JOIN} ${WITH_TOKEN} \\`, /no CA hash/],
    [WHOLE.slice(0, -3), /CA hash is not/],
    [`${JOIN} ${PIN}`, /no token/],
    [`${JOIN} --token ${PIN}`, /--token has no value/],
    [WHOLE.replace('abcdef.', 'abcde.'), /token is not/],
    [WHOLE.replace(':6443', ''), /port missing/],
    [WHOLE.replace('api', 'https://api'), /without https/],
    [WHOLE.replace('--token', '\u2013token'), /typographic/],
    [WHOLE.replace('--token', '--tokn'), /did you mean --token/],
    [WHOLE.replace(TOKEN, '<token>'), /placeholder/],
    [WHOLE.replace(TOKEN, '$TOKEN'), /variable/],
    [WHOLE.replace(TOKEN, `"${TOKEN}`), /quote/],
    [`${WHOLE.slice(0, -20)}\n${WHOLE.slice(-20)}`, /split across lines/],
    [`${WHOLE} --control-plane\n${WHOLE}`, /more than one/],
    [`${WHOLE} --config join.yaml`, /beside --config/],
  ])
    t.throws(() => essence(text), reason, String(reason));
});

t.test('damage gives a command or a refusal that does not quote the token', async (t) => {
  const property = fc.property(fc.nat(WHOLE.length), fc.nat(4), fc.string({ maxLength: 3 }), (at, cut, put) => {
    try {
      return !JSON.stringify(parseJoinCommand(WHOLE.slice(0, at) + put + WHOLE.slice(at + cut), () => '')).includes(
        TOKEN,
      );
    } catch (error) {
      return error instanceof UsageError && !error.message.includes('456789');
    }
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 1000 }));
});

t.test('the option reads standard input, and refuses with exit status 2', async (t) => {
  const { args } = await writeCase('hosts/kubeadm-containerd-1.7');
  const check = (input) => agent([...args, '--only', 'join', '--join', '-'], { input });
  t.match(await check(WHOLE), { exitCode: 1, stdout: /left from an earlier/ });
  t.match(await check(JOIN), { exitCode: 2, stderr: /--join: the command has no token/ });
  t.match(await check(' '.repeat(70_000)), { exitCode: 2, stderr: /limit of 64 KiB/ });
});
