import { posix } from 'node:path';
import { wordFault } from '../../faults/programs/fault.ts';
import type { FactContext } from '../fact.ts';
import { requireNoWriter } from '../kubelet/inputs.ts';
import type { KubeletSettings } from '../kubelet/settings.ts';
import { programFinder } from '../programs/finder.ts';
import type { ClientState, Unusable } from './client-state.ts';

const GROUP = 'client.authentication.k8s.io';
const ALPHA_REMOVED = 24;

/** What keeps the `exec` program of a kubeconfig from logging the kubelet in, where it has no other login. */
export async function pluginFault(
  context: FactContext,
  kubelet: KubeletSettings,
  state: ClientState,
): Promise<Unusable | undefined> {
  if (state.kind !== 'bootstraps' && (state.kind !== 'ready' || state.certificate)) return undefined;
  const { kubeconfig } = state;
  const { path, plugin, login, certificate } = kubeconfig;
  if (!plugin || login !== 'plugin' || certificate) return undefined;
  const { command, apiVersion } = plugin;
  const unusable = (text: string, fix: string, exits: boolean): Unusable => ({
    kind: 'unusable',
    kubeconfig,
    flaw: { text, fix, evidence: [command.source], subject: 'kubeconfig', path },
    exits,
  });

  if (apiVersion.value === `${GROUP}/v1alpha1` && (kubelet.version?.minor ?? 0) >= ALPHA_REMOVED) {
    return unusable(
      `${path} has an exec plugin of ${apiVersion.value}, which was removed in 1.${ALPHA_REMOVED}`,
      `Set the apiVersion under exec to ${GROUP}/v1beta1, and update ${command.value} if it does not speak that.`,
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
    wordFault(program, program.fault).fix?.text ?? `Install ${name}, or correct the command under exec in ${path}.`,
    false,
  );
}
