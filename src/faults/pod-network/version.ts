import type { FactContext } from '../../facts/fact.ts';
import type { PodNetwork } from '../../facts/runtime/cni.ts';
import type { CniSettings } from '../../facts/runtime/cni-settings.ts';
import { programOutput } from '../../host/probes/program.ts';
import { replaceText } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { NO_NETWORK, STOPS_PODS } from './wording.ts';

/** Plugins of every age know these, so they need not be run. */
const KNOWN_TO_ALL = ['0.3.0', '0.3.1'];
const PLUGIN_MS = 2000;

/** Asks the plugins that the runtime would run which versions they know, as the CNI specification provides. */
export async function unknownVersion(
  { host }: FactContext,
  { version }: CniSettings,
  { plugins }: PodNetwork,
): Promise<Problem[]> {
  if (!host.live || !version?.source || KNOWN_TO_ALL.includes(version.value)) return [];
  const named = plugins.flatMap(({ program: { name, path, fault }, source }) =>
    source && path && !fault ? [{ name, path }] : [],
  );
  const answers = await Promise.all(
    named.map(async ({ name, path }) => {
      const invocation = { program: path, args: [], env: { CNI_COMMAND: 'VERSION' }, timeoutMs: PLUGIN_MS };
      const { stdout } = await host.probe(programOutput, invocation);
      const list = /"supportedVersions"\s*:\s*\[([^\]]*)\]/.exec(stdout)?.[1];
      return { name, path, known: list?.match(/\d+\.\d+\.\d+/g) as string[] | null | undefined };
    }),
  );
  const refusing = answers.filter(({ known }) => known && !known.includes(version.value));
  if (refusing.length === 0) return [];
  const best = refusing[0]?.known?.findLast((one) => answers.every(({ known }) => known?.includes(one) ?? true));
  const names = listed(refusing.map(({ name }) => name));
  const upgrade = `Upgrade ${names}.`;
  return [
    {
      ...STOPS_PODS,
      cause: 'cni-plugin-too-old',
      basis: 'both',
      summary: `the network's cniVersion is not known to ${names}`,
      message: `${NO_NETWORK}: ${version.source.path} asks for cniVersion ${version.value}, which ${names} will refuse.`,
      observed: version.value,
      expected: best,
      evidence: [version.source, ...refusing.map(({ path }) => ({ path }))],
      fix: best
        ? {
            text: `Set cniVersion to ${best}, here and in the add-on that writes this file.`,
            steps: [replaceText(version.source, `"${version.value}"`, `"${best}"`)],
            alternatives: [upgrade],
          }
        : upgrade,
    },
  ];
}
