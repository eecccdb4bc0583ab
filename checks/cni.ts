import { posix } from 'node:path';
import { defineCheck, findingForGap, type Outcome, orElse } from '../src/facts/check.ts';
import { type CniPlugin, type PodNetwork, podNetwork, STOCK_NETWORKS } from '../src/facts/runtime/cni.ts';
import { firstPodFaults } from '../src/faults/pod-network/index.ts';
import { NO_NETWORK } from '../src/faults/pod-network/wording.ts';
import { wordFault } from '../src/faults/programs/fault.ts';
import { pass } from '../src/model/finding.ts';
import { link, makeDirectory, move } from '../src/model/fix.ts';
import type { Problem } from '../src/model/problem.ts';
import { listed } from '../src/model/text.ts';

// A fault of the files is only a warning, until the runtime bears it out: add-ons mend them from pods on the host's network.
export default defineCheck({
  id: 'cni',
  title: 'the pod network config can be loaded, and its plugins are installed',
  needs: { network: podNetwork, firstPodFaults },
  judge({ network, firstPodFaults }) {
    const { chosen, directories, plugins } = network;
    const findings = [
      ...badFiles(network),
      ...pathsAsTypes(network),
      ...shadowing(network),
      ...missingPlugins(network),
      ...plugins.flatMap(brokenPlugin),
      ...firstPodFaults,
    ];
    if (!chosen)
      return orElse(
        findings,
        pass(`${directories.configs.value} has no network yet; an add-on writes one once the kubelet runs`),
      );
    const names = listed(plugins.map(({ program }) => program.name));
    return orElse(
      findings,
      pass(`${posix.basename(chosen.path)} has its plugins: ${names}`, { evidence: [{ path: chosen.path }] }),
    );
  },
});

function badFiles({ files, chosen, directories }: PodNetwork): Problem[] {
  const tried = directories.skipsBadFiles
    ? files.filter(({ path }) => !chosen || path < chosen.path)
    : files.slice(0, 1);
  return tried.flatMap((file) => {
    if (file.problem === undefined) return [];
    const consequence = chosen
      ? `The runtime will use ${chosen.path} instead`
      : `The node will stay NotReady. ${NO_NETWORK}`;
    return {
      cause: 'cni-config-invalid',
      summary: `the CNI config ${file.path} cannot be loaded`,
      message: `${consequence}, because ${file.path} ${file.problem}.`,
      evidence: [{ path: file.path, line: file.line }],
      fix: {
        text: 'Correct it.',
        alternatives: ['Remove it, and restart the pod of the network add-on so that it writes the file again.'],
      },
    };
  });
}

function pathsAsTypes({ chosen, pluginTypes }: PodNetwork): Problem[] {
  if (!chosen || !pluginTypes.some((type) => type.includes('/'))) return [];
  return [
    {
      cause: 'cni-config-invalid',
      summary: `the CNI config ${chosen.path} gives a path as a plugin's type`,
      message: `${NO_NETWORK}: a "type" must be the bare name of a plugin, and the runtime refuses one that holds a slash.`,
      evidence: [{ path: chosen.path }],
      fix: "Write the plugin's name alone. If you do not know who wrote that file, find out first.",
    },
  ];
}

function shadowing({ files, chosen, directories }: PodNetwork): Problem[] {
  if (!chosen || directories.networkName || !STOCK_NETWORKS.includes(chosen.name)) return [];
  const hidden = files.find(
    (file) =>
      file.path > chosen.path &&
      file.plugins?.some(
        ({ type }) => !['loopback', 'bridge', 'host-local', 'portmap', 'firewall', 'tuning'].includes(type),
      ),
  );
  if (!hidden) return [];
  return [
    {
      cause: 'cni-config-hidden',
      summary: `the stock network ${posix.basename(chosen.path)} hides the cluster's`,
      message: `The runtime takes the first file by name. So pods get addresses that no other node can reach, and ${hidden.path} is not used.`,
      evidence: [{ path: chosen.path }, { path: hidden.path }],
      fix: {
        text: `Rename ${chosen.path} so that the runtime passes it over, and make the pods again.`,
        steps: [move(chosen.path, `${chosen.path}.old`)],
        onlyIf: `pods are meant to use ${hidden.path}`,
      },
    },
  ];
}

function missingPlugins({ plugins, directories, files, chosen }: PodNetwork): Problem[] {
  const missing = plugins.filter(({ program }) => program.fault?.kind === 'missing');
  if (missing.length === 0) return [];
  const names = listed(missing.map(({ program }) => program.name));
  const searched = listed(
    directories.plugins.map(({ value }) => value),
    'or',
  );
  const target = directories.plugins[0]?.value ?? '';
  const elsewhere = missing.every((plugin) => plugin.elsewhere) ? missing[0]?.elsewhere : undefined;
  const install = `Install ${names} in ${target}. The standard plugins come in the kubernetes-cni package; an add-on's own come from its pod.`;
  const next = files.find((file) => chosen && file.path > chosen.path && file.plugins);
  const leftover = chosen &&
    next && {
      text: `If it is left from an add-on that was removed, move ${chosen.path} aside, so that the runtime uses ${next.path}.`,
      steps: [move(chosen.path, `${chosen.path}.old`)],
      onlyIf: `pods are meant to use ${next.path}`,
      alternatives: [install],
    };
  const links = missing.map(({ program: { name }, elsewhere: from }) =>
    link(posix.join(target, name), `${from}/${name}`),
  );
  return [
    {
      cause: 'cni-plugin-missing',
      summary: `the CNI ${missing.length > 1 ? `plugins ${names} are` : `plugin ${names} is`} missing`,
      message: `${NO_NETWORK}: the runtime finds no ${names} in ${searched}.${elsewhere ? ` It does not search ${elsewhere}.` : ''}`,
      evidence: [...missing.map(({ source }) => source), directories.plugins[0]?.source],
      fix: elsewhere
        ? {
            text: `Link the plugins into ${target}.`,
            steps: [makeDirectory(target), ...links],
            alternatives: [`Set ${directories.pluginSetting} to ${elsewhere}, and restart the runtime.`],
          }
        : (leftover ?? install),
    },
  ];
}

function brokenPlugin({ program: { name, path, fault, gap }, source }: CniPlugin): Outcome[] {
  if (gap) return [findingForGap(gap)];
  if (!fault || fault.kind === 'missing') return [];
  const { cause, reason, fix } = wordFault({ name, path }, fault);
  return [
    {
      cause,
      summary: `the CNI plugin ${name} cannot run`,
      message: `${NO_NETWORK}: ${path} ${reason}.`,
      evidence: [source, fault.evidence],
      fix: fix ?? `Install ${path} again.`,
    },
  ];
}
