import { defineCheck, findingForGap, orElse } from '../src/facts/check.ts';
import type { FactContext } from '../src/facts/fact.ts';
import { forStage, type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { hostTools, type Tool } from '../src/facts/node/tools.ts';
import type { Program } from '../src/facts/programs/finder.ts';
import { readOsRelease } from '../src/facts/system/os-release.ts';
import { type Evidence, place } from '../src/model/evidence.ts';
import { type Finding, fail, pass, warn } from '../src/model/finding.ts';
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

function unexpandedPath({ kubelet, clustered }: ThisNode, source: Evidence, lost: readonly Tool[]): Finding {
  const vital = clustered && lost.find((tool) => tool.vital);
  const { name, loss } = vital || (lost[0] as Tool);
  const problem = {
    summary: "the kubelet's PATH holds a variable, which systemd does not expand",
    message: `The kubelet does not find ${listed(lost.map((tool) => tool.name))}, because its PATH is literally ${kubelet.launch.path.value.join(':')}. Without ${name}, ${loss}.`,
    evidence: [source],
    fix: `Write out every folder of the PATH in ${place(source)}, /usr/sbin and /usr/bin included. Then run systemctl daemon-reload, and restart the kubelet.`,
  };
  return vital ? fail({ ...problem, effect: 'pods' }) : warn(problem);
}

function judgeTool(
  { kubelet, clustered }: ThisNode,
  tool: Tool & { program: Program },
  packageName: string,
): Finding[] {
  const { name, loss, vital, program } = tool;
  if (!program.fault) return [];
  const { source } = kubelet.launch.path;
  const orPath = source ? ` If it is installed, add its folder to the PATH in ${place(source)}.` : '';
  const problem = {
    summary: program.fault.kind === 'missing' ? `${name} is not on the kubelet's PATH` : `${name} cannot run`,
    message: `${program.path ?? name} ${program.fault.problem}. Without it, ${loss}.`,
    evidence: [source, program.path ? { path: program.path } : undefined],
    fix: program.fault.fix ?? `Install the package ${packageName}.${orPath}`,
    commands: program.fault.commands,
  };
  return [vital && clustered ? fail({ ...problem, effect: 'pods' }) : warn(problem)];
}
