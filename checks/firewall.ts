import { defineCheck, type Outcome, orElse } from '../src/facts/check.ts';
import { type Firewall, firewalls } from '../src/facts/node/firewall.ts';
import { type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { pass } from '../src/model/finding.ts';
import { run } from '../src/model/fix.ts';

export default defineCheck({
  id: 'firewall',
  title: "firewalld and ufw are off, or have a rule for the kubelet's port",
  needs: { node: thisNode, active: firewalls },
  judge: ({ node, active }) =>
    orElse(
      active.map((one) => judgeFirewall(node, one)),
      pass('neither firewalld nor ufw is on'),
    ),
});

function judgeFirewall({ kubelet }: ThisNode, { name, source, port, admits }: Firewall): Outcome {
  if (admits) return pass(`${name} has a rule that admits port ${port}`, { evidence: [source] });
  const isUnguarded =
    kubelet.get('authentication.anonymous.enabled').value && kubelet.get('authorization.mode').value === 'AlwaysAllow';
  const opening = `--add-port=${port}/tcp`;
  return {
    cause: 'firewall-blocks-kubelet',
    summary: `${name} is on, with no saved rule for port ${port}`,
    message: `The kubelet starts, but ${name} keeps the API server from its port ${port}, so logs, exec and metrics fail.`,
    evidence: [source],
    fix: {
      text: `Open ${port}/tcp, and the ports of your pod network. A control plane also needs 6443, 2379 and 2380.`,
      steps:
        name === 'ufw'
          ? [run('ufw', 'allow', `${port}/tcp`)]
          : [run('firewall-cmd', '--permanent', opening), run('firewall-cmd', opening)],
      onlyIf: isUnguarded
        ? 'all who reach this host may run commands in its pods, since the kubelet asks for no login'
        : undefined,
    },
  };
}
