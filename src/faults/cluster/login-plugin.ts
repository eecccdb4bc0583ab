import { posix } from 'node:path';
import { credentials } from '../../facts/cluster/credentials.ts';
import type { Fact } from '../../facts/fact.ts';
import { certainIn } from '../../facts/kubelet/tables/releases.ts';
import { requireNoWriter } from '../../facts/launch/unseen.ts';
import { programFinder } from '../../facts/programs/finder.ts';
import type { Fix } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { wordFault } from '../programs/fault.ts';
import { cutOff } from './credential-fixes.ts';

const GROUP = 'client.authentication.k8s.io';
const ALPHA_REMOVED = '1.24';

/** What keeps the `exec` program of a kubeconfig from logging the kubelet in, where it has no other login. */
export const loginPluginProblem: Fact<Problem | undefined> = async (context) => {
  const {
    kubelet,
    client: { value: state },
  } = await context.get(credentials);
  if (state?.kind !== 'bootstraps' && (state?.kind !== 'ready' || state.certificate)) return undefined;
  const { kubeconfig } = state;
  const { path, plugin, login, certificate } = kubeconfig;
  if (!plugin || login !== 'plugin' || certificate) return undefined;
  const { command, apiVersion } = plugin;
  const unusable = (summary: string, fix: Fix | string, exits: boolean): Problem => ({
    ...cutOff(summary, exits),
    cause: 'credential-plugin-fails',
    summary,
    evidence: [command.source],
    fix,
  });

  if (apiVersion.value === `${GROUP}/v1alpha1` && certainIn({ since: ALPHA_REMOVED }, kubelet.version)) {
    return unusable(
      `${path} has an exec plugin of ${apiVersion.value}, which was removed in ${ALPHA_REMOVED}`,
      `Set the apiVersion under exec to ${GROUP}/v1beta1, and update ${command.value} if it does not speak that. Then restart the kubelet.`,
      // A kubelet that rotates its certificate makes this client only later.
      !kubelet.get<boolean>('rotateCertificates').value,
    );
  }

  const name = command.value.includes('/') ? posix.resolve(posix.dirname(path), command.value) : command.value;
  const program = (await context.get(programFinder)).find(name, kubelet.launch.path.value);
  if (!program.fault) return undefined;
  for (const place of program.path ? [program.path] : program.searched.map((folder) => posix.join(folder, name)))
    await requireNoWriter(context, kubelet.launch, place);
  return unusable(
    `${path} logs in through ${program.path ?? name}, which ${wordFault(program, program.fault).reason}`,
    wordFault(program, program.fault).fix ??
      `Install ${name}, or correct the command under exec in ${path}. Then restart the kubelet.`,
    false,
  );
};
