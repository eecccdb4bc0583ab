import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import type { FactContext } from '../src/facts/fact.ts';
import { type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { hostTools, type Tool } from '../src/facts/node/tools.ts';
import type { Program } from '../src/facts/programs/finder.ts';
import { readOsRelease } from '../src/facts/system/os-release.ts';
import { forStage } from '../src/faults/node/stage.ts';
import { wordFault } from '../src/faults/programs/fault.ts';
import { type Evidence, place } from '../src/model/evidence.ts';
import { pass } from '../src/model/finding.ts';
import type { Problem } from '../src/model/problem.ts';
import { listed } from '../src/model/text.ts';

const needs = { node: thisNode, tools: hostTools, os: ({ host }: FactContext) => readOsRelease(host) };

export default defineCheck({
  id: 'host-tools',
  title: 'the system tools that this kubelet runs are on its PATH',
  needs,
  judge({ node, tools, os }) {
    const gap = tools.find(({ program }) => program.gap)?.program.gap;
    const isDebian = /debian|ubuntu/.test(`${os.ID} ${os.ID_LIKE}`);
    const { source, value: folders } = node.kubelet.launch.path;
    const lost =
      source && folders.some((folder) => folder.includes('$'))
        ? tools.filter(({ program }) => program.fault?.kind === 'missing')
        : [];
    const findings = [
      ...(source && lost.length > 0 ? [unexpandedPath(node, source, lost)] : []),
      ...tools
        .filter((tool) => !lost.includes(tool))
        .flatMap((tool) => judgeTool(node, tool, isDebian ? tool.debian : tool.fedora)),
    ];
    const fine = gap ? findingForGap(gap) : pass(`the kubelet finds ${listed(tools.map(({ name }) => name))}`);
    return forStage(node, orElse(findings, fine));
  },
});

function unexpandedPath({ kubelet, clustered }: ThisNode, source: Evidence, lost: readonly Tool[]): Problem {
  const vital = clustered && lost.find((tool) => tool.vital);
  const { name, loss } = vital || (lost[0] as Tool);
  return {
    cause: 'path-not-expanded',
    stops: vital ? 'pods' : undefined,
    message: `The kubelet does not find ${listed(lost.map((tool) => tool.name))}, because its PATH is literally ${kubelet.launch.path.value.join(':')}. Without ${name}, ${loss}.`,
    evidence: [source],
    fix: `Write out every directory of the PATH in ${place(source)}, /usr/sbin and /usr/bin included. Then run systemctl daemon-reload, and restart the kubelet.`,
  };
}

function judgeTool(
  { kubelet, clustered }: ThisNode,
  tool: Tool & { program: Program },
  packageName: string,
): Problem[] {
  const { name, loss, vital, program } = tool;
  if (!program.fault) return [];
  const { source } = kubelet.launch.path;
  const { cause, reason, fix } = wordFault(program, program.fault);
  const isMissing = program.fault.kind === 'missing';
  const alternatives = source && [`If it is installed, add its directory to the PATH in ${place(source)}.`];
  return [
    {
      cause: fix ? cause : 'tool-missing',
      stops: vital && clustered ? 'pods' : undefined,
      summary: isMissing ? `${name} is not on the kubelet's PATH` : `${name} cannot run`,
      message: `${program.path ?? name} ${reason}. Without it, ${loss}.`,
      evidence: [source, program.path ? { path: program.path } : undefined],
      fix: fix ?? { text: `Install the package ${packageName}.`, alternatives },
    },
  ];
}
