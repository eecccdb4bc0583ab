import { defineCheck } from '../src/facts/check.ts';
import { optional } from '../src/facts/fact.ts';
import { certifiedName, type Name, type NodeName, nodeName } from '../src/facts/node/node-name.ts';
import { type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { howToSetFlag } from '../src/faults/kubelet/edits.ts';
import { forStage } from '../src/faults/node/stage.ts';
import { place } from '../src/model/evidence.ts';
import { pass } from '../src/model/finding.ts';
import { type Fix, restart, run } from '../src/model/fix.ts';
import type { Problem } from '../src/model/problem.ts';

/** What a machine is called when nobody has named it. */
const FALLBACK_NAME = /^(?:localhost\d?|fedora|ubuntu|debian|raspberrypi|archlinux|linux|coreos)(?:\.localdomain\d?)?$/;
const LONGEST_LABEL = 63;
const LONGEST_NAME = 253;

const needs = { node: thisNode, name: nodeName, certified: optional(certifiedName) };

export default defineCheck({
  id: 'node-name',
  title: 'the node has a valid name of its own, and the one that it joined with',
  needs,
  judge: ({ node, name, certified }) =>
    forStage(node, [
      invalid(node, name, certified?.name) ??
        renamed(node, name, certified) ??
        unstable(node, name) ??
        pass(`the node is named ${name.name}`, { evidence: [name.source] }),
    ]),
});

function renaming({ kubelet }: ThisNode, { overridden, source }: NodeName, to?: string): Fix {
  if (overridden && to) return howToSetFlag(kubelet, 'hostname-override', to);
  if (overridden) {
    return {
      text: `Set --hostname-override${source ? ` in ${place(source)}` : ''} to a unique name, then restart the kubelet.`,
      alternatives: ["Remove the flag, to use the host's name."],
      file: source?.path,
      setting: { key: 'flag.hostname-override' },
    };
  }
  const newHosts = kubelet.openshift
    ? ' To name new hosts, use DHCP, a reverse DNS record, or /etc/hostname in Ignition.'
    : '';
  return {
    text: `Set the host name to ${to ?? 'a unique one'} with hostnamectl set-hostname, then restart the kubelet.${newHosts}`,
    steps: to ? [run('hostnamectl', 'set-hostname', to), restart('kubelet')] : undefined,
  };
}

/** The nearest DNS subdomain. None for a name that still holds a variable. */
function validNameLike(name: string): string | undefined {
  if (/[$%{`]/.test(name)) return undefined;
  const labels = name.slice(0, LONGEST_LABEL).split('.');
  return labels.flatMap((label) => label.match(/[a-z0-9]+/g)?.join('-') ?? []).join('.') || undefined;
}

/** `joinedAs` is the only name that the node's certificate covers. */
function invalid(node: ThisNode, current: NodeName, joinedAs?: string): Problem | undefined {
  const { name, source } = current;
  const evidence = [source];
  if (name === '') {
    const reason = current.overridden ? '--hostname-override holds only white space' : 'the hostname is empty';
    const message = `The kubelet will exit at start, because ${reason}.`;
    return {
      stops: 'kubelet',
      cause: 'node-name-empty',
      summary: 'the node name is blank',
      message,
      evidence,
      fix: renaming(node, current, joinedAs),
    };
  }
  const isValid =
    name.length <= LONGEST_NAME && name.split('.').every((label) => /^(?!-)[a-z0-9-]+(?<!-)$/.test(label));
  if (!isValid) {
    const unexpanded = /\$\(|`/.test(name) ? ' systemd runs no shell, so the command in it is never run.' : '';
    return {
      stops: 'pods',
      cause: 'node-name-invalid',
      summary: 'the node name is not valid',
      message: `The node cannot register and no pod is valid on it, because its name "${name}" is not a DNS subdomain.${unexpanded}`,
      evidence,
      expected: 'letters, digits, "-" and ".", with a letter or digit at each end',
      fix: renaming(node, current, joinedAs ?? validNameLike(name)),
    };
  }
  if (name.length <= LONGEST_LABEL || !node.clustered) return undefined;
  const relabelled = node.kubelet.flag('node-labels')?.value.includes('kubernetes.io/hostname=');
  if (relabelled) return undefined;
  return {
    stops: 'cluster',
    cause: 'node-name-invalid',
    summary: `the node name is longer than ${LONGEST_LABEL} characters`,
    message: `The API server will refuse the node, because its name ${name} has ${name.length} characters and is the value of the label kubernetes.io/hostname.`,
    evidence,
    fix: renaming(node, current, joinedAs ?? name.split('.')[0]?.slice(0, LONGEST_LABEL).replace(/-$/, '')),
  };
}

function renamed(node: ThisNode, current: NodeName, certified: Name | undefined): Problem | undefined {
  if (!certified || certified.name === current.name) return undefined;
  return {
    stops: 'cluster',
    cause: 'node-name-changed',
    summary: 'the node name is not the one that it joined with',
    message: `The API server will refuse this kubelet, because it acts as ${current.name} and its certificate is for ${certified.name}.`,
    evidence: [current.source, certified.source],
    fix: {
      ...renaming(node, current, certified.name),
      onlyIf: `this host is ${certified.name}, and no copy of it`,
      alternatives: ['To keep the new name, as a copy of another host must, reset this host and join it again.'],
    },
  };
}

function unstable(node: ThisNode, current: NodeName): Problem | undefined {
  const { name, source, atBoot } = current;
  if (!node.clustered) return undefined;
  if (FALLBACK_NAME.test(name)) {
    return {
      cause: 'node-name-localhost',
      summary: `the host name is the default, ${name}`,
      message: `The node takes the name ${name}, like every other host that was given none. Two such hosts fight over one node, and the certificate request may never be approved.`,
      evidence: [source],
      fix: renaming(node, current),
      transient: !current.overridden,
    };
  }
  if (!atBoot) return undefined;
  return {
    cause: 'node-name-changes-at-boot',
    message: `The node is named ${name}, and after the next boot it will be ${atBoot.name}, which its credentials do not cover.`,
    evidence: [source, atBoot.source],
    fix: {
      text: 'Save the present name in /etc/hostname.',
      steps: [run('hostnamectl', 'set-hostname', name)],
      onlyIf: node.stage === 'joined' ? undefined : `the node is to join as ${name}`,
      alternatives: [`Give the kubelet --hostname-override=${name}.`],
    },
  };
}
