import { defineCheck, orElse } from '../src/facts/check.ts';
import { type Firewall, firewalls } from '../src/facts/node/firewall.ts';
import { type Finding, pass, warn } from '../src/model/finding.ts';

export default defineCheck({
  id: 'firewall',
  title: "firewalld and ufw are off, or have a rule for the kubelet's port",
  needs: { active: firewalls },
  judge: ({ active }) => orElse(active.map(judgeFirewall), pass('neither firewalld nor ufw is on')),
});

function judgeFirewall({ name, source, port, admits }: Firewall): Finding {
  if (admits) return pass(`${name} has a rule that admits port ${port}`, { evidence: [source] });
  return warn({
    summary: `${name} is on, with no saved rule for port ${port}`,
    message: `The kubelet starts, but ${name} keeps the API server from its port ${port}, so logs, exec and metrics fail.`,
    evidence: [source],
    fix: `Open ${port}/tcp, and the ports of your pod network. A control plane also needs 6443, 2379 and 2380.`,
    commands:
      name === 'ufw'
        ? [`ufw allow ${port}/tcp`]
        : [`firewall-cmd --permanent --add-port=${port}/tcp`, `firewall-cmd --add-port=${port}/tcp`],
  });
}
